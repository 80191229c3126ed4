package io.oncegate.exchange;

import io.oncegate.core.Identity;
import io.oncegate.core.Policy;
import io.oncegate.core.Request;
import java.util.Map;

/** A whole request that has a key, with its route's policy. */
public record Call(
    Request request, Map<String, String> pathParams, Identity identity, Policy policy) {}

package io.oncegate.exchange;

import io.oncegate.core.message.Request;
import io.oncegate.core.policy.Policy;
import io.oncegate.core.record.Identity;
import io.oncegate.core.record.RecordId;
import java.util.List;
import java.util.Map;

/**
 * A whole request that has a key, with its route's policy.
 *
 * @param identities the request under its route's settings, then under each former one
 * @param identity the one of those under which it is being served
 */
public record ProtectedRequest(
    Request request,
    Map<String, String> pathParams,
    List<Identity> identities,
    Identity identity,
    Policy policy) {
  public ProtectedRequest(
      Request request, Map<String, String> pathParams, List<Identity> identities, Policy policy) {
    this(request, pathParams, identities, identities.get(0), policy);
  }

  public ProtectedRequest(
      Request request, Map<String, String> pathParams, Identity identity, Policy policy) {
    this(request, pathParams, List.of(identity), policy);
  }

  ProtectedRequest as(Identity located) {
    return located.equals(identity)
        ? this
        : new ProtectedRequest(request, pathParams, identities, located, policy);
  }

  RecordId id() {
    return identity.recordKey().id();
  }
}

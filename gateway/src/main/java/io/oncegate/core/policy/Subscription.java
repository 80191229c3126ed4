package io.oncegate.core.policy;

import io.oncegate.core.message.EventType;
import java.util.Set;

/**
 * What one entry of {@code notify} wants to hear of an upstream's records.
 *
 * @param receiver the name under which the store queues its events: letters and digits, no secret
 * @param afterMillis how long a record is unknown before it is announced
 */
public record Subscription(String receiver, Set<EventType> types, long afterMillis) {}

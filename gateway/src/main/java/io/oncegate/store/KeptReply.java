package io.oncegate.store;

import io.oncegate.core.record.KeptRequest;

/** A store's reply to the read of a kept request. */
public sealed interface KeptReply {

  /** {@code underOldKey} says that another encryption key than the first has opened it. */
  record Found(KeptRequest request, boolean underOldKey) implements KeptReply {}

  /** None is stored. */
  record Absent() implements KeptReply {}

  /** It is damaged, another generation's, or under a key that this instance lacks. */
  record Unreadable() implements KeptReply {}

  /** The call failed. */
  record Failed(String cause) implements KeptReply {}
}

package io.oncegate.store;

import io.oncegate.core.record.KeptRequest;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.codec.KeptCodec;
import io.oncegate.store.codec.RecordCodec;

/** A store's reply to the read of a kept request. */
public sealed interface KeptReply {

  /** {@code underOldKey} says that another encryption key than the first has opened it. */
  record Opened(KeptRequest request, boolean underOldKey) implements KeptReply {}

  /** None is stored. */
  record NotKept() implements KeptReply {}

  /** It is damaged, another generation's, or under a key that this instance lacks. */
  record Unopened() implements KeptReply {}

  /** The call failed. */
  record CallFailed(String cause) implements KeptReply {}

  /** The reply for bytes that a store holds. */
  static KeptReply decode(RecordCodec codec, RecordId id, int generation, byte[] stored) {
    KeptCodec.DecodedRequest decoded = codec.kept().decode(id, generation, stored);
    return decoded == null ? new Unopened() : new Opened(decoded.request(), decoded.underOldKey());
  }
}

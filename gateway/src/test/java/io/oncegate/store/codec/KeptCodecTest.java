package io.oncegate.store.codec;

import static io.oncegate.store.codec.GoldenBackground.EVENT;
import static io.oncegate.store.codec.GoldenBackground.REQUEST;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.KeptRequest;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.KeptReply;
import io.oncegate.store.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;

/** Kept requests and, where they are alike, events. */
class KeptCodecTest {
  private static final RecordId ID = REQUEST.id();
  private static final KeptReply UNREADABLE = new KeptReply.Unopened();

  private final RecordCodec codec = new RecordCodec(List.of(Samples.key(1)));
  private final byte[] stored = codec.kept().encode(REQUEST);

  @ParameterizedTest
  @NullAndEmptySource
  void everyByteComesBackAndAnEmptyQueryIsNotAMissingOne(String query) {
    byte[] all = new byte[256];
    IntStream.range(0, all.length).forEach(i -> all[i] = (byte) i);
    Headers headers = Headers.of("X-All", new String(all, ISO_8859_1), "x-all", "");
    KeptRequest kept =
        REQUEST.withRequest(new Request("PUT", "", query, headers, Bytes.wrap(all)), List.of());

    assertThat(KeptReply.decode(codec, ID, 3, codec.kept().encode(kept)))
        .isEqualTo(new KeptReply.Opened(kept, false));
  }

  @Test
  void aRequestIsNeitherWrittenNorReadInTheClear() throws Exception {
    int format = Envelope.KEPT_REQUEST;
    Envelope opened =
        Envelope.open(new Keyring(List.of(Samples.key(1))), ID, format, format, stored);
    byte[] unsealed = Envelope.wrap(new Keyring(List.of()), ID, format, 3, opened.payload());

    assertThat(new String(stored, ISO_8859_1)).doesNotContain("sk_1", "payouts");
    assertThatThrownBy(() -> new RecordCodec(List.of()).kept().encode(REQUEST))
        .hasMessageContaining("store.encryption_keys");
    assertThat(KeptReply.decode(codec, ID, 3, unsealed)).isEqualTo(UNREADABLE);
  }

  @Test
  void aRequestCannotBeMovedToAnotherRecordOrGenerationEvenWithItsChecksumMended() {
    RecordId other = new RecordId(1, 2);
    byte[] renumbered = stored.clone();
    renumbered[6] = 4;

    assertThat(KeptReply.decode(codec, ID, 4, stored)).isEqualTo(UNREADABLE);
    assertThat(KeptReply.decode(codec, ID, 4, RecordCodecTest.withChecksum(ID, renumbered)))
        .isEqualTo(UNREADABLE);
    assertThat(KeptReply.decode(codec, other, 3, RecordCodecTest.withChecksum(other, stored)))
        .isEqualTo(UNREADABLE);
  }

  @Test
  void aSealedRecordCannotPassForARequestOrAnEvent() {
    byte[] record = codec.encode(GoldenBackground.WAITING.withRevision(3));

    record[0] = (byte) Envelope.KEPT_REQUEST;
    assertThat(KeptReply.decode(codec, ID, 3, RecordCodecTest.withChecksum(ID, record)))
        .isEqualTo(UNREADABLE);
    record[0] = (byte) Envelope.EVENT;
    assertThat(codec.events().decode(ID, RecordCodecTest.withChecksum(ID, record))).isNull();
  }

  @Test
  void whatIsCutShortIsUnreadable() {
    byte[] event = codec.events().encode(EVENT);

    for (int length = 0; length < stored.length; length++) {
      assertThat(KeptReply.decode(codec, ID, 3, Arrays.copyOf(stored, length)))
          .isEqualTo(UNREADABLE);
    }
    for (int length = 0; length < event.length; length++) {
      assertThat(codec.events().decode(ID, Arrays.copyOf(event, length))).isNull();
    }
  }

  @Test
  void anEventHidesItsKeyAndOneOfALaterTypeIsUnreadable() {
    byte[] later = new RecordCodec(List.of()).events().encode(EVENT);
    // The value of the payload's first field.
    later[Envelope.HEADER_BYTES + 1] = 100;

    assertThat(new String(codec.events().encode(EVENT), ISO_8859_1))
        .doesNotContain(EVENT.record().recordKey().key());
    assertThat(codec.events().decode(ID, RecordCodecTest.withChecksum(ID, later))).isNull();
  }
}

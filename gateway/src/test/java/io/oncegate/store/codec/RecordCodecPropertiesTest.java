package io.oncegate.store.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Response;
import io.oncegate.core.record.Binding;
import io.oncegate.core.record.Generation;
import io.oncegate.core.record.HistoryEntry;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.RecordKey;
import io.oncegate.core.record.State;
import io.oncegate.core.record.Stored;
import io.oncegate.store.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RecordCodecPropertiesTest {
  private static final Arbitrary<Long> LONGS = Arbitraries.longs();
  private static final Arbitrary<Integer> INTS = Arbitraries.integers();
  private static final Arbitrary<Boolean> FLAGS = Arbitraries.of(true, false);

  @Property(seed = "1", tries = 500)
  void everyRecordComesBackExactly(@ForAll("records") KeyRecord record, @ForAll boolean encrypted)
      throws Exception {
    RecordCodec codec = codec(encrypted);

    assertThat(codec.decode(record.id(), codec.encode(record))).isEqualTo(record);
  }

  @Property(seed = "2", tries = 300)
  void aChangedCutOrLengthenedRecordIsUnreadable(
      @ForAll("records") KeyRecord record, @ForAll boolean encrypted, @ForAll long seed) {
    RecordCodec codec = codec(encrypted);
    byte[] stored = codec.encode(record);
    Random random = new Random(seed);
    byte[] changed = stored.clone();
    changed[random.nextInt(stored.length)] ^= (byte) random.nextInt(1, 256);
    byte[] cut = Arrays.copyOf(stored, random.nextInt(stored.length));
    byte[] lengthened = Arrays.copyOf(stored, stored.length + random.nextInt(1, 9));

    for (byte[] damaged : List.of(changed, cut, lengthened)) {
      assertThatThrownBy(() -> codec.decode(record.id(), damaged))
          .isInstanceOf(UnreadableRecordException.class);
    }
  }

  @Property(seed = "3", tries = 500)
  void nonsenseUnderAValidChecksumFailsOnlyAsUnreadable(
      @ForAll("records") KeyRecord record, @ForAll long seed) {
    RecordCodec codec = codec(false);
    byte[] stored = codec.encode(record);
    Random random = new Random(seed);
    for (int i = 0; i < 3; i++) {
      stored[random.nextInt(7, stored.length)] = (byte) random.nextInt();
    }

    try {
      Stored read = codec.decode(record.id(), RecordCodecTest.withChecksum(record.id(), stored));
      assertThat(read.revision()).isEqualTo(record.revision());
    } catch (UnreadableRecordException e) {
      assertThat(e).hasMessageContaining(record.id().toString());
    }
  }

  private static RecordCodec codec(boolean encrypted) {
    return new RecordCodec(encrypted ? List.of(Samples.key(1)) : List.of());
  }

  @Provide
  Arbitrary<KeyRecord> records() {
    Arbitrary<RecordId> ids = Combinators.combine(LONGS, LONGS).as(RecordId::new);
    Arbitrary<RecordKey> subjects =
        Combinators.combine(ids, texts(), texts().list().ofMaxSize(3), texts()).as(RecordKey::new);
    Arbitrary<Generation> origins =
        Combinators.combine(
                Combinators.combine(
                        Arbitraries.of(Binding.Rules.class),
                        bytes(32),
                        bytes(8),
                        texts().list().ofMaxSize(3),
                        bytes(8),
                        bytes(8),
                        bytes(4))
                    .as(Binding::new),
                INTS,
                texts().injectNull(0.2),
                LONGS,
                LONGS,
                LONGS)
            .as(Generation::new);
    Arbitrary<HistoryEntry> steps =
        Combinators.combine(Arbitraries.of(Format2.ENTRY_TYPES), LONGS, INTS, texts(), texts())
            .as(HistoryEntry::new);
    return Combinators.combine(
            subjects,
            Arbitraries.longs().between(1, KeyRecord.MAX_REVISION),
            origins,
            states(),
            steps.list().ofMaxSize(KeyRecord.MAX_HISTORY))
        .as(KeyRecord::new)
        .withoutEdgeCases();
  }

  private static Arbitrary<State> states() {
    Arbitrary<Headers> headers =
        Combinators.combine(texts(), texts())
            .as(Headers.Field::new)
            .list()
            .ofMaxSize(6)
            .map(Headers::new);
    Arbitrary<Response> responses =
        Combinators.combine(INTS, headers, bytes(2_000), FLAGS).as(Response::new);
    Arbitrary<State.Unknown> doubts =
        Combinators.combine(LONGS, LONGS, responses.injectNull(0.4), LONGS, LONGS)
            .as(State.Unknown::new);
    return Arbitraries.oneOf(
        List.of(
            doubts,
            Combinators.combine(LONGS, LONGS, doubts.injectNull(0.4)).as(State.InFlight::new),
            Combinators.combine(responses, FLAGS, LONGS).as(State.Completed::new),
            LONGS.map(State.Released::new)));
  }

  private static Arbitrary<String> texts() {
    Arbitrary<String> uuids =
        Combinators.combine(LONGS, LONGS).as((high, low) -> new UUID(high, low).toString());
    return Arbitraries.oneOf(
        List.of(
            Arbitraries.strings().withCharRange('\0', '\u00ff').ofMaxLength(40),
            Arbitraries.strings().ofMaxLength(40),
            Arbitraries.of(
                "", "a pair \ud83d\ude00", "1-2-3-4-5", "+0000000-0000-0000-0000-000000000000"),
            uuids,
            uuids.map(uuid -> uuid.toUpperCase(Locale.ROOT))));
  }

  private static Arbitrary<Bytes> bytes(int maxSize) {
    return Arbitraries.bytes().array(byte[].class).ofMaxSize(maxSize).map(Bytes::wrap);
  }
}

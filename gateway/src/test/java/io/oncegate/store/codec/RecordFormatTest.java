package io.oncegate.store.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.Samples;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Records that version 1 of the format stored. If one of these fails, fix the code. */
class RecordFormatTest {
  static Stream<Arguments> fixtures() {

    return GoldenRecords.all().entrySet().stream()
        .map(
            entry ->
                Arguments.of(
                    Named.of(entry.getKey(), entry.getValue()),
                    GoldenRecords.stored("records-v1.txt", entry.getKey() + " plain "),
                    GoldenRecords.stored("records-v1.txt", entry.getKey() + " sealed ")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("fixtures")
  void recordsOfFormat1AreReadAndRewrittenWhole(KeyRecord record, byte[] plain, byte[] sealed)
      throws Exception {
    RecordCodec keyed = new RecordCodec(List.of(Samples.key(1)));

    assertThat(keyed.decode(record.id(), plain)).isEqualTo(record);
    assertThat(keyed.decode(record.id(), sealed)).isEqualTo(record);
    assertThat(keyed.decode(record.id(), keyed.encode(record))).isEqualTo(record);
  }
}

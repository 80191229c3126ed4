package io.oncegate.store.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.Samples;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Records that version 1 of the format stored. If one of these fails, fix the code. */
class RecordFormatTest {
  static Stream<Arguments> fixtures() throws IOException {
    List<String> lines = GoldenRecords.lines("records-v1.txt");
    return GoldenRecords.all().entrySet().stream()
        .map(
            entry ->
                Arguments.of(
                    Named.of(entry.getKey(), entry.getValue()),
                    stored(lines, entry.getKey() + " plain "),
                    stored(lines, entry.getKey() + " sealed ")));
  }

  private static byte[] stored(List<String> lines, String label) {
    String line = lines.stream().filter(each -> each.startsWith(label)).findFirst().orElseThrow();
    return HexFormat.of().parseHex(line.substring(label.length()));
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

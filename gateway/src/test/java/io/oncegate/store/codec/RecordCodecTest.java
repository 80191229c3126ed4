package io.oncegate.store.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Response;
import io.oncegate.core.record.Binding;
import io.oncegate.core.record.Generation;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.RecordKey;
import io.oncegate.core.record.State;
import io.oncegate.store.Samples;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordCodecTest {
  private final RecordCodec plain = new RecordCodec(List.of());
  private final RecordCodec keyed = new RecordCodec(List.of(Samples.key(1)));
  private final KeyRecord record = GoldenRecords.all().get("completed");

  @Test
  void theVersionAndRevisionStandInTheClearWhereRedisScriptsReadThem() {
    for (RecordCodec codec : List.of(plain, keyed)) {
      assertThat(HexFormat.of().formatHex(codec.encode(record))).startsWith("02a1b2c3d4e505");
    }
  }

  @Test
  void aUsualRecordAddsAtMost250BytesToItsResponse() {
    RecordKey recordKey = Samples.recordKey("payments");
    long at = GoldenRecords.AT;
    Generation usual = Samples.inFlight(recordKey, at).generation();
    Generation derivedKey =
        new Generation(
            new Binding(
                Binding.Rules.FORMAT_2,
                usual.binding().fingerprint(),
                usual.binding().credentials(),
                List.of("*", "authorization"),
                Bytes.EMPTY,
                Bytes.utf8("8 bytes."),
                Bytes.utf8("four")),
            0,
            UUID.randomUUID().toString(),
            at,
            30_000,
            Samples.WEEK_MILLIS);
    Response response =
        new Response(
            201, Headers.of("Content-Type", "application/json"), Bytes.wrap(new byte[300]));
    State done = new State.Completed(response, false, at + Samples.WEEK_MILLIS);

    byte[] stored = plain.encode(new KeyRecord(recordKey, 1, derivedKey, done, record.history()));

    assertThat(stored.length - "201Content-Typeapplication/json".length() - 300)
        .isLessThanOrEqualTo(250);
  }

  @Test
  void anEncryptedRecordShowsNothingOfItsContentAndNeverRepeats() {
    String[] secrets = {"pay_1", "bill-10", "bank", "X-Payee"};

    assertThat(new String(plain.encode(record), ISO_8859_1)).contains(secrets);
    assertThat(new String(keyed.encode(record), ISO_8859_1)).doesNotContain(secrets);
    assertThat(keyed.encode(record)).isNotEqualTo(keyed.encode(record));
  }

  @Test
  void theFirstKeyWritesAndAllRead() throws Exception {
    RecordCodec rotating = new RecordCodec(List.of(Samples.key(2), Samples.key(1)));

    assertThat(rotating.decode(record.id(), keyed.encode(record))).isEqualTo(record);
    assertThat(
            new RecordCodec(List.of(Samples.key(2))).decode(record.id(), rotating.encode(record)))
        .isEqualTo(record);
    assertUnreadable(keyed, record.id(), rotating.encode(record), "store.encryption_keys");
    assertUnreadable(plain, record.id(), rotating.encode(record), "store.encryption_keys");
  }

  @Test
  void aRecordIsUnreadableUnderAnotherId() {
    assertUnreadable(plain, new RecordId(1, 2), plain.encode(record), "damaged");
  }

  @Test
  void anEncryptedRecordCannotBeMovedOrGivenAnotherRevisionByMendingItsChecksum() {
    RecordId other = new RecordId(1, 2);
    assertUnreadable(keyed, other, withChecksum(other, keyed.encode(record)), "encrypted");

    byte[] stored = keyed.encode(record);
    stored[6]++;
    assertUnreadable(keyed, record.id(), withChecksum(record.id(), stored), "encrypted");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 7})
  void aLaterVersionOrFlagAsksForAnUpgrade(int position) {
    byte[] stored = plain.encode(record);
    stored[position] = 3;

    assertUnreadable(plain, record.id(), withChecksum(record.id(), stored), "Upgrade");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "OK", "{\"status\": \"done\", \"by\": \"another program\"}"})
  void anotherProgramsValueIsNotTakenForALaterVersion(String value) {
    assertUnreadable(plain, record.id(), value.getBytes(UTF_8), "not written by Oncegate");
  }

  @Test
  void aKeyOfTheWrongSizeIsRefused() {
    assertThatThrownBy(() -> new RecordCodec(List.of(Bytes.wrap(new byte[16]))))
        .hasMessageContaining("32 bytes");
  }

  /** Makes the last four bytes right for the rest, as docs/formats.md defines them. */
  static byte[] withChecksum(RecordId id, byte[] stored) {
    CRC32C crc = new CRC32C();
    crc.update(id.toBytes());
    crc.update(stored, 0, stored.length - 4);
    return ByteBuffer.wrap(stored).putInt(stored.length - 4, (int) crc.getValue()).array();
  }

  private static void assertUnreadable(RecordCodec codec, RecordId id, byte[] stored, String hint) {
    assertThatThrownBy(() -> codec.decode(id, stored))
        .isInstanceOf(UnreadableRecordException.class)
        .hasMessageContainingAll(id.toString(), hint);
  }
}

package io.oncegate.store.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oncegate.core.record.AuditEntry;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.VerdictType;
import io.oncegate.store.Samples;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AuditCodecTest {
  private static final int PAYLOAD_AT = RecordId.BYTES + Envelope.HEADER_BYTES;

  private final AuditCodec plain = new RecordCodec(List.of()).audit();
  private final RecordCodec records = new RecordCodec(List.of(Samples.key(1)));
  private final AuditCodec keyed = records.audit();
  private final AuditEntry entry = GoldenEntries.all().get(0);

  @ParameterizedTest
  @MethodSource("io.oncegate.store.codec.GoldenEntries#all")
  void storedEntriesAreReadAndWrittenAsTheyAlwaysWere(AuditEntry golden) {
    byte[] clear = GoldenRecords.stored("audit-v1.txt", golden.type().label() + " plain ");
    byte[] sealed = GoldenRecords.stored("audit-v1.txt", golden.type().label() + " sealed ");

    assertThat(keyed.decode(clear).entry()).isEqualTo(golden);
    assertThat(keyed.decode(sealed).entry()).isEqualTo(golden);
    assertThat(plain.encode(golden)).isEqualTo(clear);
  }

  @Test
  void aSealedEntryShowsNoneOfItsTexts() {
    String[] texts = {"bank", "bill-7", "finance", "Topped up"};

    assertThat(new String(plain.encode(entry), ISO_8859_1)).contains(texts);
    assertThat(new String(keyed.encode(entry), ISO_8859_1)).doesNotContain(texts);
    assertThat(plain.decode(keyed.encode(entry)).problem()).contains("store.encryption_keys");
  }

  @Test
  void anyChangedByteAndAnyCutIsDamage() {
    byte[] stored = keyed.encode(entry);
    for (int i = 0; i < stored.length; i++) {
      byte[] changed = stored.clone();
      changed[i] ^= 1;

      assertThat(keyed.decode(changed).problem()).contains("damaged");
      assertThat(keyed.decode(Arrays.copyOf(stored, i)).problem()).contains("damaged");
    }
  }

  @Test
  void aSealedEntryCannotBeMovedToAnotherRecordOrTimeNorPassForARecord() {
    byte[] stored = keyed.encode(entry);
    for (int place : new int[] {0, PAYLOAD_AT - 2}) {
      byte[] moved = stored.clone();
      moved[place] ^= 1;

      assertThat(keyed.decode(withChecksum(moved)).entry()).isNull();
    }
    byte[] asRecord = Arrays.copyOfRange(stored, RecordId.BYTES, stored.length);
    assertThatThrownBy(() -> records.decode(entry.recordKey().id(), asRecord))
        .isInstanceOf(UnreadableRecordException.class);
  }

  @Test
  void aLaterReleasesActionAndFieldsAreToleratedUnlessOneIsRequired() {
    assertThat(plain.decode(extended(50, 1)).entry()).isEqualTo(entry);
    assertThat(plain.decode(extended(1, 99)).entry().type()).isEqualTo(VerdictType.OTHER);
    assertThat(plain.decode(extended(Format2.FIRST_REQUIRED, 1)).problem()).contains("Upgrade");

    byte[] later = plain.encode(entry);
    later[RecordId.BYTES]++;
    assertThat(plain.decode(withChecksum(later)).problem()).contains("Upgrade");
  }

  private byte[] extended(int field, long value) {
    byte[] stored = plain.encode(entry);
    byte[] more = new FieldWriter(32).always(field, value).toBytes().array();
    return withChecksum(
        ByteBuffer.allocate(stored.length + more.length)
            .put(stored, 0, stored.length - Integer.BYTES)
            .put(more)
            .array());
  }

  private static byte[] withChecksum(byte[] stored) {
    int end = stored.length - Integer.BYTES;
    byte[] envelope = Arrays.copyOfRange(stored, RecordId.BYTES, end);
    int checksum = Envelope.checksum(RecordId.of(stored), envelope, envelope.length);
    return ByteBuffer.wrap(stored).putInt(end, checksum).array();
  }
}

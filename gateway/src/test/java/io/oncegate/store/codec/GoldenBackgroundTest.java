package io.oncegate.store.codec;

import static io.oncegate.store.codec.GoldenBackground.EVENT;
import static io.oncegate.store.codec.GoldenBackground.REQUEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.oncegate.core.message.EventType;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.KeptReply;
import io.oncegate.store.Samples;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What was stored for the worker and for events. If one of these fails, fix the code. */
class GoldenBackgroundTest {
  private final RecordCodec plain = new RecordCodec(List.of());
  private final RecordCodec keyed = new RecordCodec(List.of(Samples.key(1)));

  @ParameterizedTest
  @ValueSource(strings = {"waiting", "barred", "not-kept", "settled"})
  void recordsAreReadAndWrittenAsTheyAlwaysWere(String name) throws Exception {
    KeyRecord record = GoldenBackground.records().get(name);

    assertThat(keyed.decode(record.id(), stored(name + " plain "))).isEqualTo(record);
    assertThat(keyed.decode(record.id(), stored(name + " sealed "))).isEqualTo(record);
    assertThat(plain.encode(record)).isEqualTo(stored(name + " plain "));
  }

  @ParameterizedTest
  @CsvSource({"waiting, true", "barred, true", "not-kept, false", "settled, false"})
  void aReleaseWithoutAWorkerRefusesOnlyARecordWhoseRequestIsKept(String name, boolean refused) {
    ByteBuffer payload = Format2Writer.write(GoldenBackground.records().get(name)).toBuffer();

    Throwable failure =
        catchThrowable(
            () ->
                new FieldReader(payload, Format2.Top.CLEARED_SUCCESS, Format2.Top.NEEDS_VERDICTS));

    assertThat(failure != null).isEqualTo(refused);
  }

  @Test
  void aKeptRequestIsReadAsItAlwaysWas() {
    assertThat(KeptReply.decode(keyed, REQUEST.id(), 3, stored("request sealed ")))
        .isEqualTo(new KeptReply.Opened(REQUEST, false));
  }

  @Test
  void anEventIsReadAndWrittenAsItAlwaysWas() {
    assertThat(keyed.events().decode(REQUEST.id(), stored("event plain "))).isEqualTo(EVENT);
    assertThat(keyed.events().decode(REQUEST.id(), stored("event sealed "))).isEqualTo(EVENT);
    assertThat(plain.events().encode(EVENT)).isEqualTo(stored("event plain "));
  }

  @Test
  void choicesKeepTheirNumbers() {
    assertThat(List.of(EventType.values()))
        .startsWith(EventType.UNKNOWN, EventType.SETTLED, EventType.COMPLETED);
    assertThat(String.join(" ", Format2.STALLS.stream().map(Enum::name).toList()))
        .startsWith(
            "NOT_KEPT TOO_LARGE UNREADABLE ROUTE_GONE NOT_ENFORCED BACKGROUND_OFF OTHER_URL"
                + " OTHER_IDENTITY CREDENTIALS_REFUSED CALLER_REFUSED NO_RESEND_FOR RESEND_OVER"
                + " STORE_LOSS NO_MEANS LOOKUPS_OVER");
  }

  private static byte[] stored(String label) {
    return GoldenRecords.stored("background-v1.txt", label);
  }
}

package io.oncegate.store.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import io.oncegate.store.Samples;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The records in the fixtures under resources/golden. Add to them; never change one. */
public final class GoldenRecords {
  public static final long AT = 1_800_000_000_000L;

  /** The year 2500, so that closed records stay readable in a real store. */
  private static final long EXPIRES_AT = 16_725_225_600_000L;

  private static final String UUID_KEY = "3f2b8c1e-9d4a-4e7b-a6c5-0f1e2d3c4b5a";
  private static final Response BUSY =
      new Response(503, Headers.of("Retry-After", "7"), Bytes.utf8("busy"));

  private GoldenRecords() {}

  public static Map<String, KeyRecord> all() {
    State.Unknown unknown = new State.Unknown(AT + 40, AT + 900, BUSY, AT + 5_000, AT + 7_900);
    Response created =
        new Response(
            201,
            Headers.of("Content-Type", "application/json", "X-Payee", "Zo\u00eb"),
            Bytes.utf8("{\"id\":\"pay_1\"}"));
    List<HistoryEntry> claimed = List.of(HistoryEntry.of(HistoryEntry.Type.CLAIMED, AT));
    List<HistoryEntry> answered =
        List.of(
            claimed.get(0), new HistoryEntry(HistoryEntry.Type.ANSWERED, AT + 120, 201, "", ""));

    Map<String, KeyRecord> all = new LinkedHashMap<>();
    all.put(
        "in-flight",
        record(1, UUID_KEY, UUID_KEY, new State.InFlight(77, AT + 10_000, null), claimed));
    all.put(
        "resending",
        record(2, "bill-7", UUID_KEY, new State.InFlight(78, AT + 20_000, unknown), claimed));
    all.put(
        "unknown", record(3, "bill-8", null, new State.Unknown(AT - 1, AT, null, 0, 0), claimed));
    all.put("unknown-kept", record(4, "\u8acb\u6c42-9", "plain-9", unknown, claimed));
    all.put(
        "completed",
        record(5, "bill-10", "bill-10", new State.Completed(created, false, EXPIRES_AT), answered));
    all.put(
        "refused",
        record(
            6,
            "bill-11",
            UUID_KEY,
            new State.Completed(new Response(402, Headers.NONE, Bytes.EMPTY), true, EXPIRES_AT),
            claimed));
    all.put(
        "oversized",
        record(
            7,
            "bill-12",
            null,
            new State.Completed(Response.oversized(200, everyWord()), false, EXPIRES_AT),
            answered));
    all.put("released", record(8, "bill-13", null, new State.Released(EXPIRES_AT), everyStep()));
    return all;
  }

  private static KeyRecord record(
      int number, String key, String providerKey, State state, List<HistoryEntry> history) {
    boolean even = number % 2 == 0;
    RecordId id = new RecordId(0x2123_4567_89ab_cdefL * number, number);
    Generation generation =
        new Generation(
            Binding.ofFormat1(
                Bytes.utf8("0123456789abcdef"), even ? Bytes.utf8("ABCDEFGH") : Bytes.EMPTY),
            number / 6,
            providerKey,
            AT,
            30_000,
            Samples.WEEK_MILLIS);
    RecordKey recordKey = new RecordKey(id, "bank", even ? List.of("acct_1", "") : List.of(), key);
    return new KeyRecord(recordKey, 0xa1b2_c3d4_e500L + number, generation, state, history);
  }

  /** By name, so that a change in the order of the constants shows. */
  private static List<HistoryEntry> everyStep() {
    return Pattern.compile("\\s+")
        .splitAsStream(
            """
            CLAIMED ANSWERED NOT_SENT LOST LEASE_EXPIRED RESENT RETRIED CORRECTED LOOKUP_FOUND
            LOOKUP_ABSENT LOOKUP_INCONCLUSIVE OPERATOR_RESOLVED OPERATOR_RELEASED""")
        .map(
            name ->
                new HistoryEntry(
                    HistoryEntry.Type.valueOf(name), AT + name.length(), 0, "ops", "checked"))
        .toList();
  }

  /** Spelled out here, so that a change in the table of words shows. */
  private static Headers everyWord() {
    List<Headers.Field> fields = new ArrayList<>();
    Pattern.compile("\\s+")
        .splitAsStream(
            """
            Content-Type Date Server Cache-Control Location Vary ETag Request-Id X-Request-Id
            Idempotency-Key Strict-Transport-Security X-Content-Type-Options
            Access-Control-Allow-Origin""")
        .forEach(name -> fields.add(new Headers.Field(name, name.toLowerCase(Locale.ROOT))));
    Stream.of(
            "application/json",
            "application/json; charset=utf-8",
            "application/json;charset=UTF-8",
            "no-cache",
            "no-store",
            "nosniff")
        .forEach(value -> fields.add(new Headers.Field("X", value)));
    return new Headers(fields);
  }

  /** The bytes on the fixture's line that starts with the label. */
  static byte[] stored(String fixture, String label) {
    try {
      String line =
          lines(fixture).stream().filter(each -> each.startsWith(label)).findFirst().orElseThrow();
      return HexFormat.of().parseHex(line.substring(label.length()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A fixture's lines, less comments. */
  public static List<String> lines(String name) throws IOException {
    try (InputStream in = GoldenRecords.class.getResourceAsStream("/golden/" + name)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("--"))
          .toList();
    }
  }
}

package io.oncegate.store.redis.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.oncegate.core.record.RecordId;
import io.oncegate.store.OpenIndex;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The names under which records and their index are kept. This is a permanent format. */
public final class Keys {
  /** A bucket is one hash slot, so that a script may change a record together with its index. */
  public static final int BUCKETS = 256;

  private static final byte[][] RECORD_PREFIXES = names("r:");
  private static final byte[][] INDEXES = names("open");
  private static final byte[][] STAMPS = names("store");
  private static final byte[][] MARKS = names("marks");
  private static final byte[][] AUDITS = names("audit");
  private static final byte[][] KEPT_PREFIXES = names("k:");
  private static final byte[][] QUEUES = names("queues");
  private static final byte[] DURABLE = names("durable")[0];
  private static final byte[] LOST = names("lost")[0];

  private static final Pattern BESIDE_RECORDS =
      Pattern.compile(
          "og:\\{\\p{XDigit}{2}}:(audit|queues|lost|(k|agenda|backlog|outbox|events):.*)",
          Pattern.DOTALL);

  private Keys() {}

  /** The id's first byte. */
  public static int bucket(RecordId id) {
    return (int) (id.high() >>> 56);
  }

  /** The lowest id in a bucket. */
  public static RecordId firstId(int bucket) {
    return new RecordId((long) bucket << 56, 0);
  }

  /** What comes before the id's 16 bytes in a record's key. */
  public static byte[] recordPrefix(int bucket) {
    return RECORD_PREFIXES[bucket];
  }

  public static byte[] record(RecordId id) {
    return withId(recordPrefix(bucket(id)), id);
  }

  /** The request that is kept beside a record. */
  public static byte[] kept(RecordId id) {
    return withId(KEPT_PREFIXES[bucket(id)], id);
  }

  private static byte[] withId(byte[] prefix, RecordId id) {
    return ByteBuffer.allocate(prefix.length + RecordId.BYTES)
        .put(prefix)
        .putLong(id.high())
        .putLong(id.low())
        .array();
  }

  /** The sorted set of a bucket's open records. */
  public static byte[] index(int bucket) {
    return INDEXES[bucket];
  }

  /** The sorted set of the audit entries of a bucket's records. */
  public static byte[] audit(int bucket) {
    return AUDITS[bucket];
  }

  /** The sorted set of the names of the queues that a part has had. */
  public static byte[] queues(int part) {
    return QUEUES[part];
  }

  /** One of a queue's sorted sets. The scripts that look at many parts spell this out too. */
  public static byte[] inPart(int part, String name) {
    return ("og:{" + HexFormat.of().toHexDigits((byte) part) + "}:" + name).getBytes(UTF_8);
  }

  /** Whether the key can outlive every record, and so does not show that the store has any. */
  public static boolean isBesideRecords(byte[] key) {
    return BESIDE_RECORDS.matcher(new String(key, ISO_8859_1)).matches();
  }

  /** The store's id and state. Outside a Cluster, bucket 0 holds them for all. */
  public static byte[] stamp(int bucket) {
    return STAMPS[bucket];
  }

  /** The sorted set of gateways' marks, beside a stamp. */
  public static byte[] marks(int bucket) {
    return MARKS[bucket];
  }

  /** Exists once a gateway has found the store durable. */
  public static byte[] durable() {
    return DURABLE;
  }

  /** When a loss was last found, under {@code allow_loss}. */
  public static byte[] lost() {
    return LOST;
  }

  /** A record's member in that set: its id, then its upstream's name. */
  public static byte[] member(RecordId id, String upstream) {
    byte[] name = upstream.getBytes(UTF_8);
    return ByteBuffer.allocate(RecordId.BYTES + name.length)
        .putLong(id.high())
        .putLong(id.low())
        .put(name)
        .array();
  }

  public static OpenIndex.OpenEntry entry(byte[] member, long score) {
    String upstream = new String(member, RecordId.BYTES, member.length - RecordId.BYTES, UTF_8);
    return new OpenIndex.OpenEntry(RecordId.of(member), upstream, score);
  }

  /** A score in a reply. Another program may have written any, so they saturate. */
  public static long score(byte[] reply) {
    return (long) Double.parseDouble(new String(reply, US_ASCII).replace("inf", "Infinity"));
  }

  private static byte[][] names(String suffix) {
    return IntStream.range(0, BUCKETS)
        .mapToObj(bucket -> "og:{%02x}:%s".formatted(bucket, suffix).getBytes(US_ASCII))
        .toArray(byte[][]::new);
  }
}

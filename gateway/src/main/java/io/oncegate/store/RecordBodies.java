package io.oncegate.store;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Response;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.Generation;
import io.oncegate.core.record.HistoryEntry;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordKey;
import io.oncegate.core.record.RequestSummary;
import io.oncegate.core.record.SideWrite;
import io.oncegate.core.record.State;
import io.oncegate.core.record.Stored;
import io.oncegate.core.record.Verdict;
import org.jspecify.annotations.Nullable;

/** The response bodies within a record, which are the only parts of it that can be large. */
public final class RecordBodies {
  /** Estimates of the heap that the objects around the bytes and characters take. */
  private static final int RECORD_BYTES = 640;

  private static final int PART_BYTES = 128;

  private RecordBodies() {}

  /** Empty if it keeps no response. */
  public static Bytes of(@Nullable Stored stored) {
    Response response = stored instanceof KeyRecord record ? record.state().keptResponse() : null;
    return response == null ? Bytes.EMPTY : response.body();
  }

  /** The same record, at the same revision, with another body. */
  public static KeyRecord with(KeyRecord record, Bytes body) {
    return record.withState(with(record.state(), body));
  }

  /** Of all its bodies: beside an operator's answer it may keep the provider's, for a reopen. */
  public static int size(@Nullable Stored stored) {
    return stored instanceof KeyRecord record ? size(record.state()) : 0;
  }

  /** The bodies that a write sends to the store: the record's, and that of a request it keeps. */
  public static int carriedBy(ConditionalWrite write) {
    long bytes = size(write.next());
    for (SideWrite side : write.sides()) {
      if (side instanceof SideWrite.Keep keep) {
        bytes += keep.request().request().body().size();
      }
    }
    return (int) Math.min(Integer.MAX_VALUE, bytes);
  }

  private static int size(State state) {
    Response own = ownResponse(state);
    Verdict verdict = state.verdict();
    return (own == null ? 0 : own.body().size())
        + (verdict == null ? 0 : size(verdict.stateBefore()));
  }

  /** An estimate of the heap that the record takes, bodies included. */
  public static int weigh(KeyRecord record) {
    RecordKey recordKey = record.recordKey();
    long bytes = weigh(record.generation(), record.state()) + 2L * recordKey.key().length();
    for (String value : recordKey.scope()) {
      bytes += PART_BYTES + value.length();
    }
    for (HistoryEntry line : record.history()) {
      bytes += PART_BYTES + line.actor().length() + line.note().length();
    }
    return (int) Math.min(Integer.MAX_VALUE, bytes + size(record));
  }

  private static long weigh(Generation generation, State state) {
    long bytes = RECORD_BYTES;
    Response response = ownResponse(state);
    for (Headers.Field field : (response == null ? Headers.NONE : response.headers()).fields()) {
      bytes += PART_BYTES + field.name().length() + field.value().length();
    }
    RequestSummary summary = generation.summary();
    if (summary != null) {
      bytes += PART_BYTES + summary.path().length();
      for (RequestSummary.DescribedValue field : summary.fields()) {
        bytes += PART_BYTES + 2L * field.value().length();
      }
    }
    Verdict verdict = state.verdict();
    return verdict == null
        ? bytes
        : bytes
            + verdict.by().reason().length()
            + weigh(verdict.generationBefore(), verdict.stateBefore());
  }

  private static @Nullable Response ownResponse(State state) {
    return state instanceof State.Released ? null : state.keptResponse();
  }

  private static State with(State state, Bytes body) {
    if (state instanceof State.Completed done) {
      return done.withResponse(with(done.response(), body));
    }
    Verdict verdict = state.verdict();
    if (verdict != null) {
      return state.withVerdict(
          verdict.withBefore(verdict.generationBefore(), with(verdict.stateBefore(), body)));
    }
    if (state instanceof State.InFlight claim && claim.earlier() != null) {
      return new State.InFlight(claim.attempt(), claim.leaseUntil(), with(claim.earlier(), body));
    }
    return state instanceof State.Unknown unknown ? with(unknown, body) : state;
  }

  private static State.Unknown with(State.Unknown unknown, Bytes body) {
    Response last = unknown.lastResponse();
    return new State.Unknown(
        unknown.unknownFrom(),
        unknown.lastAttemptEndedAt(),
        last == null ? null : with(last, body),
        unknown.lookupUntil(),
        unknown.resendAfter());
  }

  private static Response with(Response response, Bytes body) {
    return new Response(response.status(), response.headers(), body, response.whole());
  }
}

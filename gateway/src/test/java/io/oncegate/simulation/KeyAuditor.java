package io.oncegate.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.decision.ApiRevision;
import io.oncegate.core.decision.OperatorAction;
import io.oncegate.core.message.Response;
import io.oncegate.core.record.AuditEntry;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.HistoryEntry;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.State;
import io.oncegate.core.record.VerdictType;
import io.oncegate.simulation.SimulatedOperator.Instruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The invariants of one key under operators. It learns of verdicts from audit entries alone, and of
 * actions from the provider's ledger.
 */
final class KeyAuditor {
  /**
   * A verdict that the store has taken, and how things stood then.
   *
   * @param withdrawn the answers that no retry may get once it is confirmed
   */
  private record Landed(
      Instruction instruction,
      AuditEntry entry,
      long at,
      int effects,
      int claims,
      long sends,
      List<Response> withdrawn) {
    boolean clearsSuccess() {
      return instruction.action() instanceof OperatorAction.Clear clear && clear.succeeded();
    }

    /** Whether it has the request sent although the action has happened. */
    boolean permitsAnother() {
      return clearsSuccess() || (instruction.mistaken() && entry.type() != VerdictType.RESOLVE);
    }
  }

  private record Asked(Instruction instruction, int claims) {}

  final String key;
  final List<AuditEntry> log = new ArrayList<>();

  private final Timeline timeline;
  private final SimulatedProvider provider;

  /** By reason, until they land. */
  private final Map<String, Asked> asked = new HashMap<>();

  private final Map<Instruction, Long> confirmedAt = new HashMap<>();

  /** The verdicts that no reopen has undone, latest first. */
  private final Deque<Landed> standing = new ArrayDeque<>();

  private final List<Landed> reopens = new ArrayList<>();
  private final Set<Long> voidRevisions = new HashSet<>();
  private int claims;
  private boolean wasUnknown;

  /** When the latest request was sent whose 2xx a gateway has received and dealt with. */
  private long knownSuccessSentAt;

  KeyAuditor(String key, Timeline timeline, SimulatedProvider provider) {
    this.key = key;
    this.timeline = timeline;
    this.provider = provider;
  }

  /** Whether the provider has performed the action since an operator last asked for another. */
  boolean hasActed() {
    return provider.receipts(key).size()
        > standing.stream()
            .filter(Landed::clearsSuccess)
            .mapToInt(Landed::effects)
            .findFirst()
            .orElse(0);
  }

  void onAsked(Instruction instruction) {
    asked.put(instruction.by().reason(), new Asked(instruction, claims));
  }

  void onConfirmed(Instruction instruction) {
    assertThat(log)
        .as("the audit log after a confirmed verdict")
        .anyMatch(entry -> entry.reason().equals(instruction.by().reason()));
    confirmedAt.put(instruction, timeline.now());
  }

  void onSuccessKnown(long sentAt) {
    knownSuccessSentAt = Math.max(knownSuccessSentAt, sentAt);
  }

  void onHeard(Response answer, long askedAt) {
    Stream.concat(standing.stream(), reopens.stream())
        .filter(
            verdict -> confirmedAt.getOrDefault(verdict.instruction(), Long.MAX_VALUE) < askedAt)
        .filter(verdict -> verdict.withdrawn().contains(answer))
        .forEach(
            verdict -> check(false, "a retry got an answer that a confirmed verdict withdrew"));
    checkLedger();
  }

  void checkLedger() {
    long permitted = 1 + standing.stream().filter(Landed::permitsAnother).count();
    check(provider.receipts(key).size() <= permitted, "more actions than verdicts permit");
  }

  void onWrite(KeyRecord before, ConditionalWrite write) {
    if (!(write.next() instanceof KeyRecord next)) {
      return;
    }
    if (next.state() instanceof State.InFlight claim && claim.attempt() == next.revision()) {
      claims++;
    }
    wasUnknown |=
        next.state() instanceof State.Unknown
            || (write.audit() != null && before.index() == State.Index.OPEN);
    if (wasUnknown || next.index() == State.Index.OPEN) {
      check(next.summary() != null, "the record does not say what the request was");
    }
    if (before != null) {
      checkRevision(before, next);
    }
    if (write.audit() != null) {
      onVerdict(before, next, write.audit());
    }
  }

  private void checkRevision(KeyRecord before, KeyRecord next) {
    long old = ApiRevision.of(before, timeline.now());
    long revision = ApiRevision.of(next, timeline.now());
    if (before.state() instanceof State.Unknown
        && next.state() instanceof State.Unknown
        && next.lastEntry().type() != HistoryEntry.Type.LATE_ANSWER) {
      check(revision == old, "a lookup voided the revision");
    }
    // No verdict is possible at the revision of a live claim.
    if (revision != old && !(before.stateAt(timeline.now()) instanceof State.InFlight)) {
      voidRevisions.add(old);
    }
    check(!voidRevisions.contains(revision), "a revision has come back");
  }

  private void onVerdict(KeyRecord before, KeyRecord next, AuditEntry entry) {
    Asked ask = asked.remove(entry.reason());
    check(ask != null, "a verdict was stored twice");
    Instruction instruction = ask.instruction();
    check(ask.claims() == claims, "a verdict counted although an attempt came after the look");
    assertThat(entry)
        .isEqualTo(
            new AuditEntry(
                entry.at(),
                instruction.action().type(),
                next.recordKey(),
                ApiRevision.of(next, timeline.now()),
                entry.status(),
                instruction.by().actor(),
                instruction.by().reason(),
                instruction.by().batch()));
    log.add(entry);

    Landed landed =
        new Landed(
            instruction,
            entry,
            timeline.now(),
            provider.receipts(key).size(),
            claims,
            sends(),
            withdrawnFrom(before, entry));
    if (entry.type() == VerdictType.REOPEN) {
      Landed undone = standing.pop();
      check(
          undone.claims() == claims || undone.sends() == sends(),
          "a record was reopened after its request was sent");
      reopens.add(landed);
      return;
    }
    if (next.state() instanceof State.Released && !landed.clearsSuccess()) {
      check(knownSuccessSentAt <= lastClearAt(), "a success that a gateway knew of was forgotten");
    }
    standing.push(landed);
  }

  /** A provider's answer may rightly come again, unless a clear has ended its generation. */
  private List<Response> withdrawnFrom(KeyRecord before, AuditEntry entry) {
    List<Response> withdrawn = new ArrayList<>();
    if (before.state() instanceof State.Completed done) {
      if (done.verdict() != null || done.response().status() == SimulatedProvider.BLOCKED) {
        withdrawn.add(done.response());
      }
      if (entry.type() == VerdictType.CLEAR
          && (done.response().isSuccess() || done.lateSuccess())) {
        withdrawn.addAll(provider.receipts(key));
      }
    }
    return withdrawn;
  }

  private long lastClearAt() {
    return standing.stream()
        .filter(verdict -> verdict.entry().type() == VerdictType.CLEAR)
        .mapToLong(Landed::at)
        .findFirst()
        .orElse(0);
  }

  private long sends() {
    return provider.calls.stream()
        .filter(call -> call.method().equals("POST") && call.path().equals(key))
        .count();
  }

  private void check(boolean holds, String violation) {
    if (!holds) {
      throw new AssertionError(
          "%s: %s at %d, after %s".formatted(key, violation, timeline.now(), log));
    }
  }
}

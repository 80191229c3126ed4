package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.provider.RequestFault;
import io.oncegate.loadtest.chaos.receiver.BookedEvent;
import io.oncegate.loadtest.chaos.receiver.ReceiverBooks;
import io.oncegate.loadtest.chaos.workload.OnlyTry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A comparison of the providers' ledger with what callers heard in their only try, with what is
 * still unknown, and with the receiver's books.
 *
 * @param tries by reference; only of callers that have not come back since
 * @param listed the records that the gateway lists as unknown, by reference
 */
record BackgroundComparison(
    ProviderLedger ledger,
    Map<String, OnlyTry> tries,
    Map<String, JsonNode> listed,
    ReceiverBooks books) {

  /** The references under a finding, in order. */
  List<String> under(BackgroundFinding finding) {
    Set<String> references = books.references();
    references.addAll(ledger.references());
    references.addAll(tries.keySet());
    references.addAll(listed.keySet());
    return references.stream().filter(each -> holds(finding, each)).sorted().toList();
  }

  private boolean holds(BackgroundFinding finding, String reference) {
    return switch (finding) {
      case DONE_THOUGH_DENIED -> isDoneThoughDenied(reference);
      case LEFT_UNKNOWN ->
          canBeSettled(reference)
              && !holds(BackgroundFinding.BARRED_BY_A_RELAYED_401, reference)
              && !holds(BackgroundFinding.PAUSED_BY_A_401, reference);
      case BOOKS_DIFFER -> !listed.containsKey(reference) && !booksAgree(reference);
      case EVENT_MISSING -> lacksEvent(reference);
      case EVENT_ID_CHANGED -> books.hasInconsistentIds(reference);
      case BARRED_BY_A_RELAYED_401 -> isStoppedBy401(reference, "caller_refused");
      case PAUSED_BY_A_401 -> isStoppedBy401(reference, "credentials_refused");
    };
  }

  /** A 401 to a resend says nothing of the attempt before it, but ends the resends all the same. */
  private boolean isDoneThoughDenied(String reference) {
    OnlyTry only = tries.get(reference);
    if (only == null || !only.reply().deniesAction()) {
      return false;
    }
    boolean done = ledger.entries(reference).stream().anyMatch(entry -> entry.status() < 300);
    boolean sentAfterwards =
        ledger.calls(reference).stream()
            .anyMatch(
                call -> call.method().equals("POST") && call.atMillis() > only.endedAtMillis());
    return sentAfterwards || (done && !only.reply().refusesCredentials());
  }

  private boolean canBeSettled(String reference) {
    JsonNode record = listed.get(reference);
    return record != null
        && Stream.of(ProviderKind.values())
            .anyMatch(
                kind ->
                    !kind.holds()
                        && kind.upstream(false).equals(record.path("upstream").asString()));
  }

  /** The record's reason counts only if the provider did answer so. */
  private boolean isStoppedBy401(String reference, String reason) {
    JsonNode record = listed.get(reference);
    return record != null
        && record.at("/background/reason/code").asString("").equals(reason)
        && ledger.calls(reference).stream()
            .anyMatch(call -> call.fault() == RequestFault.UNAUTHORIZED);
  }

  private boolean booksAgree(String reference) {
    List<Integer> booked =
        books.latest(reference).stream()
            .filter(event -> !event.state().equals("released"))
            .map(BookedEvent::status)
            .toList();
    return booked.equals(
        ledger.entries(reference).stream().map(ProviderLedger.LedgerEntry::status).toList());
  }

  private boolean lacksEvent(String reference) {
    if (listed.containsKey(reference)) {
      return books.latest(reference).filter(e -> e.type().equals(BookedEvent.UNKNOWN)).isEmpty();
    }
    boolean completed = !ledger.entries(reference).isEmpty();
    OnlyTry only = tries.get(reference);
    boolean wasInDoubt =
        books.has(reference, BookedEvent.UNKNOWN)
            || (completed && only != null && only.reply().leavesDoubt());
    return (completed && !books.has(reference, BookedEvent.COMPLETED))
        || (wasInDoubt && !books.has(reference, BookedEvent.SETTLED));
  }
}

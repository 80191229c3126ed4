package io.oncegate.loadtest.chaos.provider;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The providers' log for one account: every call that they got, and everything that they did. */
public final class ProviderLedger {
  /** Something done, with the request that asked for it and the answer that it deserves. */
  public record LedgerEntry(long atMillis, String request, int status, String answer) {}

  /** A request received. */
  public record ReceivedCall(
      long atMillis, String method, @JsonProperty("mishap") @Nullable RequestFault fault) {}

  private final Map<String, List<LedgerEntry>> entries = new HashMap<>();
  private final Map<String, List<ReceivedCall>> calls = new HashMap<>();

  public synchronized void add(String reference, LedgerEntry entry) {
    entries.computeIfAbsent(reference, any -> new ArrayList<>(1)).add(entry);
  }

  public synchronized void add(String reference, ReceivedCall call) {
    calls.computeIfAbsent(reference, any -> new ArrayList<>(1)).add(call);
  }

  public synchronized List<LedgerEntry> entries(String reference) {
    return List.copyOf(entries.getOrDefault(reference, List.of()));
  }

  public synchronized List<ReceivedCall> calls(String reference) {
    return List.copyOf(calls.getOrDefault(reference, List.of()));
  }

  public synchronized Set<String> references() {
    return Set.copyOf(entries.keySet());
  }

  public synchronized List<RequestFault> faults() {
    return calls.values().stream()
        .flatMap(List::stream)
        .map(ReceivedCall::fault)
        .filter(Objects::nonNull)
        .toList();
  }
}

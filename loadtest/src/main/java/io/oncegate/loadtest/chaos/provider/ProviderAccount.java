package io.oncegate.loadtest.chaos.provider;

import io.oncegate.loadtest.chaos.settings.Timings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The providers' state and behaviour for one account. Each run of the workload has its own. One
 * thread calls it.
 */
public final class ProviderAccount {
  /** What a provider means to say, and what goes wrong with that. */
  record PlannedAnswer(int status, String body, boolean replayed, @Nullable RequestFault fault) {}

  private static final int ONE_DECLINE_IN = 50;

  private final ProviderLedger ledger = new ProviderLedger();
  private final Map<String, ProviderLedger.LedgerEntry> paymentsByKey = new HashMap<>();
  private final Map<String, Optional<RequestFault>> fixedFaults = new ConcurrentHashMap<>();
  private final OptionalLong faultSeed;
  private volatile Set<String> expiringTokens = Set.of();
  private volatile boolean faultsStopped;
  private volatile boolean throttled;
  private long lastId;

  /** Without a seed nothing goes wrong. */
  ProviderAccount(OptionalLong faultSeed) {
    this.faultSeed = faultSeed;
  }

  public ProviderLedger ledger() {
    return ledger;
  }

  public void stopFaults() {
    faultsStopped = true;
  }

  /** From now on every call about this reference has this fault, or none. Any thread may call. */
  public void fix(String reference, @Nullable RequestFault fault) {
    fixedFaults.put(reference, Optional.ofNullable(fault));
  }

  /** If the first call about one of these references breaks its connection, the second gets 401. */
  public void expireTokensOf(Set<String> references) {
    expiringTokens = Set.copyOf(references);
  }

  void throttle(boolean on) {
    throttled = on;
  }

  PlannedAnswer post(ProviderKind provider, @Nullable String key, String request) {
    JsonNode fields = JsonMapper.shared().readTree(request);
    String reference = fields.path("reference").asString();
    RequestFault fault = receive(provider, "POST", reference);
    if (fault != null && !fault.acts()) {
      return new PlannedAnswer(0, "", false, fault);
    }
    boolean deduplicates = provider == ProviderKind.BANK && key != null;
    ProviderLedger.LedgerEntry earlier = deduplicates ? paymentsByKey.get(key) : null;
    if (earlier != null) {
      return new PlannedAnswer(earlier.status(), earlier.answer(), true, fault);
    }
    boolean declined =
        provider == ProviderKind.BANK && fields.path("cents").asInt() % ONE_DECLINE_IN == 0;
    ProviderLedger.LedgerEntry entry =
        new ProviderLedger.LedgerEntry(
            System.currentTimeMillis(),
            request,
            declined ? 402 : 201,
            "{\"id\":" + ++lastId + ",\"reference\":\"" + reference + "\"}");
    ledger.add(reference, entry);
    if (deduplicates) {
      paymentsByKey.put(key, entry);
    }
    return new PlannedAnswer(entry.status(), entry.answer(), false, fault);
  }

  PlannedAnswer search(String reference) {
    long indexedUntil = System.currentTimeMillis() - Timings.SEARCH_LAG_MILLIS;
    String found =
        ledger.entries(reference).stream()
            .filter(entry -> entry.atMillis() <= indexedUntil)
            .map(ProviderLedger.LedgerEntry::answer)
            .collect(Collectors.joining(",", "{\"data\":[", "]}"));
    return new PlannedAnswer(200, found, false, receive(ProviderKind.COURIER, "GET", reference));
  }

  private @Nullable RequestFault receive(ProviderKind provider, String method, String reference) {
    RequestFault fault =
        fixedFaults.getOrDefault(reference, draw(provider, reference)).orElse(null);
    ledger.add(
        reference, new ProviderLedger.ReceivedCall(System.currentTimeMillis(), method, fault));
    return fault;
  }

  private Optional<RequestFault> draw(ProviderKind provider, String reference) {
    if (faultsStopped || faultSeed.isEmpty()) {
      return Optional.empty();
    }
    if (throttled) {
      return Optional.of(RequestFault.RATE_LIMITED);
    }
    List<ProviderLedger.ReceivedCall> earlier = ledger.calls(reference);
    RequestFault only = earlier.size() == 1 ? earlier.get(0).fault() : null;
    if (only != null && only.breaksConnection() && expiringTokens.contains(reference)) {
      return Optional.of(RequestFault.UNAUTHORIZED);
    }
    return Optional.ofNullable(RequestFault.draw(faultSeed.getAsLong(), reference, earlier.size()))
        // A handler's 500 asks for the event again, so a handler must not give it after acting.
        .filter(
            fault -> provider != ProviderKind.WEBHOOK || fault != RequestFault.ERROR_AFTER_ACTING);
  }
}

package io.oncegate.loadtest.chaos.provider;

import io.oncegate.loadtest.chaos.settings.ChaosSettings;
import io.oncegate.loadtest.support.EnumNames;
import java.util.List;

/** The kinds of provider, each of which needs other settings. */
public enum ProviderKind {
  /** Deduplicates on Idempotency-Key. */
  BANK("/payments"),
  /** Does not deduplicate, but can be searched by reference. */
  COURIER("/shipments"),
  /** Offers neither. */
  MAIL("/messages"),
  /** A handler of events behind a preset, which offers neither too. */
  WEBHOOK("/events");

  private final String resource;

  ProviderKind(String resource) {
    this.resource = resource;
  }

  /** Webhooks join a rollout, since a preset can change between builds by itself. */
  public static List<ProviderKind> of(ChaosSettings settings) {
    return settings.rollsOut() ? List.of(values()) : List.of(BANK, COURIER, MAIL);
  }

  /** Whether only an operator can settle an unknown outcome. */
  public boolean holds() {
    return this == MAIL || this == WEBHOOK;
  }

  public String upstream(boolean renamed) {
    return EnumNames.snakeCase(this) + (renamed ? "-renamed" : "");
  }

  /** Before a rename, the same at the gateway and at the provider, so a caller can use either. */
  public String path(boolean renamed) {
    return "/" + upstream(renamed) + resource;
  }
}

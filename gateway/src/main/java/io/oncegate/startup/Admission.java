package io.oncegate.startup;

import io.oncegate.config.Config;
import io.oncegate.startup.SettingsCheck.Replaced;
import io.oncegate.store.Backend;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreIdentity;
import io.oncegate.store.StoreStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Decides whether a configuration may claim keys in a store, and notes it there if so. */
record Admission(Backend backend, NoteStore notes, KnownStores known) {
  /**
   * How a check ended.
   *
   * @param objections those that were not accepted; if there is any, nothing was written
   * @param waived see {@link SettingsCheck#waived}
   */
  record CheckResult(
      List<Objection> objections, List<String> warnings, Map<String, Set<String>> waived) {}

  /** Also asks the state folder, which a reload need not, since it cannot change the store. */
  CheckResult ofStart(Config config, Set<String> tokens) throws StoreException {
    StoreStatus status = backend.status();
    Objection elsewhere = known.check(config, identity(status), notes).orElse(null);
    // A lost store takes no new key before an operator has accepted it, through a running gateway.
    boolean exempt = status.loss() != null || config.store().common().allowLoss();
    CheckResult ruling =
        decide(
            config,
            Replaced.NOTHING,
            elsewhere == null || exempt ? List.of() : List.of(elsewhere),
            objection -> tokens.contains(objection.token()),
            /* commits= */ true);
    List<String> warnings = new ArrayList<>(ruling.warnings());
    if (elsewhere != null && exempt) {
      warnings.add(String.join(" ", elsewhere.lines()));
    }
    return new CheckResult(ruling.objections(), warnings, ruling.waived());
  }

  CheckResult ofReload(Config config, Replaced replaced, boolean commits) {
    return decide(config, replaced, List.of(), objection -> replaced.forced(), commits);
  }

  private CheckResult decide(
      Config config,
      Replaced replaced,
      List<Objection> ofStore,
      Predicate<Objection> isAccepted,
      boolean commits) {
    Fleet fleet = Fleet.of(config);
    StoreIdentity identity = identity(backend.status());
    Presence presence = new Presence(notes, fleet.isShared());
    return NoteStore.retrying(
        () -> {
          SettingsCheck check = new SettingsCheck(notes, identity, presence, fleet, replaced);
          List<Objection> all = new ArrayList<>(ofStore);
          all.addAll(check.objections());
          List<Objection> standing = all.stream().filter(isAccepted.negate()).toList();
          if (!standing.isEmpty() || !commits) {
            return new CheckResult(standing, List.of(), Map.of());
          }
          check.objections().forEach(objection -> objection.accept().run());
          // Before the settings are noted, so that whoever reads them finds the fleet's note too.
          if (fleet.isShared() && !fleet.enforced().isEmpty()) {
            Presence.beat(notes, fleet.id());
          }
          if (!check.commit()) {
            return null;
          }
          ofStore.forEach(objection -> objection.accept().run());
          List<String> warnings = new ArrayList<>(check.warnings());
          all.forEach(objection -> warnings.add("Accepted: " + objection.lines().get(0)));
          return new CheckResult(List.of(), warnings, check.waived());
        });
  }

  private static StoreIdentity identity(StoreStatus status) {
    StoreIdentity identity = status.identity();
    if (identity == null || !status.reachable()) {
      throw new StoreNotReadyException("The store cannot be reached.");
    }
    return identity;
  }
}

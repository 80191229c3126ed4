package io.oncegate.startup;

import io.oncegate.config.Config;
import io.oncegate.config.Upstream;
import io.oncegate.config.diff.RouteSettings;
import io.oncegate.config.diff.RuleSettings;
import io.oncegate.config.diff.UpstreamSettings;
import io.oncegate.store.StoreIdentity;
import io.oncegate.store.StoreStatus;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps what the store and the state folder say of one running upstream true. */
final class UpstreamUpkeep {
  private static final long MIN_AHEAD_MILLIS = 1_000;
  private static final long MAX_AHEAD_MILLIS = 60_000;

  private final NoteStore store;
  private final KnownStores known;
  private final Supplier<StoreStatus> status;
  private final UpstreamSettings settings;
  private final String fleet;
  private final List<InetSocketAddress> addresses;
  private final boolean allowLoss;
  private final long aheadMillis;

  UpstreamUpkeep(
      NoteStore store,
      KnownStores known,
      Supplier<StoreStatus> status,
      Config config,
      Upstream upstream,
      String fleet) {
    this.store = store;
    this.known = known;
    this.status = status;
    this.settings = UpstreamSettings.of(upstream);
    this.fleet = fleet;
    this.addresses = KnownStores.addresses(config, upstream);
    this.allowLoss = config.store().common().allowLoss();
    long retention =
        settings.routes().stream()
            .filter(RouteSettings::keepsRecords)
            .mapToLong(RouteSettings::retentionMillis)
            .min()
            .orElse(Long.MAX_VALUE);
    this.aheadMillis = Math.max(MIN_AHEAD_MILLIS, Math.min(MAX_AHEAD_MILLIS, retention / 10));
  }

  /** How far ahead claims are noted, and how often {@link #refresh} is due. */
  long aheadMillis() {
    return aheadMillis;
  }

  /** Returns once both the store and the state folder have it. */
  void noteClaims(@Nullable RuleSettings entry, long until) {
    long writesUntil = until + 2 * aheadMillis;
    UpstreamHistory history =
        editOwn(
            own -> {
              SettingsVersion version = own.register(settings, fleet);
              version.noteClaims(null, until, writesUntil, own.now());
              version.noteClaims(entry, until, writesUntil, own.now());
            });
    if (history.note().fault() != null) {
      UpstreamHistory.noteSpareClaims(store, settings, until, writesUntil);
    }
    noteStore(history, true);
  }

  /** Allows for records that are open now, and so will be closed and kept later. */
  void refresh(OpenRecords open) {
    Consumer<UpstreamHistory> look =
        history -> history.lookForOpenRecords(open, aheadMillis, history.now());
    editOwn(look.andThen(history -> history.register(settings, fleet)));
    settings.formerNames().forEach(name -> UpstreamHistory.edit(store, name, look));
    noteStoreAsItIs();
  }

  /** Reads under the lock, so that it cannot undo what a claim has noted meanwhile. */
  private synchronized void noteStoreAsItIs() {
    if (!addresses.isEmpty()) {
      UpstreamHistory own = UpstreamHistory.read(store, settings.name());
      if (own.note().fault() == null) {
        noteStore(own, own.versions().stream().anyMatch(SettingsVersion::isOpen));
      }
    }
  }

  /** No claim follows, so the state folder need no longer allow for one that is left open. */
  void finish(OpenRecords open) {
    if (addresses.isEmpty()) {
      return;
    }
    UpstreamHistory own = UpstreamHistory.read(store, settings.name());
    if (own.versions().stream().anyMatch(SettingsVersion::isOpen)) {
      noteStore(own, open.anyClaimedBy(settings.name(), own.now()));
    }
  }

  private UpstreamHistory editOwn(Consumer<UpstreamHistory> change) {
    UpstreamHistory history = UpstreamHistory.edit(store, settings.name(), change);
    // The check has listed the name, but the store may have been emptied since.
    NoteStore.retrying(
        () -> {
          JsonNote names = UpstreamHistory.namesAt(store, settings.urlHash());
          SettingsJson.addText(names.json(), "names", settings.name(), UpstreamHistory.MAX_NAMES);
          return store.write(List.of(names), NoteStore.LASTING_MILLIS) ? names : null;
        });
    return history;
  }

  private synchronized void noteStore(UpstreamHistory own, boolean open) {
    StoreStatus current = status.get();
    StoreIdentity identity = current.identity();
    if (addresses.isEmpty() || identity == null) {
      return;
    }
    List<SettingsVersion> versions = new ArrayList<>(own.versions());
    settings
        .formerNames()
        .forEach(name -> versions.addAll(UpstreamHistory.read(store, name).versions()));
    long expiresAt = versions.stream().mapToLong(SettingsVersion::expiresAt).max().orElse(0);
    boolean anyOpen =
        open
            || versions.stream()
                .anyMatch(each -> each.isOpen() && !each.settings().name().equals(settings.name()));
    boolean hasRecords = anyOpen || own.now() < expiresAt;
    // Until a loss is accepted, the store that the folder knows is the one with the records.
    boolean forgetsOthers = allowLoss ? hasRecords : current.loss() == null;
    if (hasRecords || forgetsOthers) {
      known.note(addresses, settings, identity, expiresAt - own.now(), anyOpen, forgetsOthers);
    }
  }
}

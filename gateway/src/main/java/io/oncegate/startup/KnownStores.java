package io.oncegate.startup;

import io.oncegate.config.Config;
import io.oncegate.config.Upstream;
import io.oncegate.config.diff.UpstreamSettings;
import io.oncegate.startup.AddressFile.StoreEntry;
import io.oncegate.state.StateFolder;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreIdentity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the state folder knows of the stores that served each upstream on each fixed address. */
final class KnownStores {
  private static final Logger LOG = LoggerFactory.getLogger(KnownStores.class);

  /** How long the other machines of a fleet can use a token after the first one did. */
  private static final long ROLLOUT_MILLIS = Duration.ofDays(1).toMillis();

  private final StateFolder folder;
  private final String store;
  private final @Nullable String writeFault;
  private boolean failing;
  private volatile boolean inUse;

  /** {@code store} describes the store that is in use. */
  KnownStores(StateFolder folder, String store) {
    this.folder = folder;
    this.store = store;
    this.writeFault = folder.writeFault();
  }

  /** A clause on why nothing can be kept; null if it can. */
  @Nullable String writeFault() {
    return writeFault;
  }

  /** Whether this gateway has noted anything. */
  boolean isInUse() {
    return inUse;
  }

  /** The addresses with a fixed port at which an upstream is served. */
  static List<InetSocketAddress> addresses(Config config, Upstream upstream) {
    return Stream.of(upstream.isOnMainListener() ? config.listen() : null, upstream.listen())
        .filter(Objects::nonNull)
        .filter(address -> address.getPort() != 0)
        .toList();
  }

  /** Objects if another store may hold records of an upstream that the configuration enforces. */
  synchronized Optional<Objection> check(Config config, StoreIdentity identity, NoteStore notes)
      throws StoreException {
    Map<String, AddressFile> files = new LinkedHashMap<>();
    List<StoreEntry> elsewhere = new ArrayList<>();
    long now = System.currentTimeMillis();
    for (Upstream upstream : config.upstreams()) {
      UpstreamSettings settings = UpstreamSettings.of(upstream);
      for (String name :
          settings.keepsRecords() ? fileNames(addresses(config, upstream)) : List.<String>of()) {
        AddressFile file = files.containsKey(name) ? files.get(name) : readOrRefuse(name);
        if (file != null) {
          files.put(name, file);
          file.entries().stream()
              .filter(entry -> entry.concerns(settings) && entry.hasRecords(now))
              .filter(entry -> !identity.continues(entry.storeId()))
              .forEach(elsewhere::add);
        }
      }
    }
    if (elsewhere.isEmpty()) {
      return Optional.empty();
    }
    String token = unspentToken(elsewhere, identity, List.copyOf(files.values()), notes);
    return Optional.of(
        new Objection(
            describe(elsewhere, identity),
            token,
            () -> {
              spend(token, notes);
              edit(
                  List.copyOf(files.keySet()),
                  file -> {
                    if (file.entries().stream().anyMatch(elsewhere::contains)) {
                      file.remove(elsewhere::contains);
                      file.spend(token);
                    }
                  });
            }));
  }

  private static List<String> fileNames(List<InetSocketAddress> addresses) {
    return addresses.stream()
        .flatMap(each -> AddressFile.namesFor(each).stream())
        .distinct()
        .toList();
  }

  /** Null for a folder that this user can neither read nor write. */
  private @Nullable AddressFile readOrRefuse(String name) throws StoreException {
    try {
      return AddressFile.read(folder, name);
    } catch (IOException e) {
      if (writeFault != null) {
        return null;
      }
      throw StoreException.refusal(
          "The file %s in %s says which store has the records, and cannot be read (%s). Make sure that it is %s, then delete the file."
              .formatted(name, folder, e.getMessage(), store));
    }
  }

  private List<String> describe(List<StoreEntry> elsewhere, StoreIdentity identity) {
    Map<String, List<StoreEntry>> byStore =
        elsewhere.stream()
            .collect(
                Collectors.groupingBy(
                    StoreEntry::storeId, LinkedHashMap::new, Collectors.toList()));
    List<String> lines = new ArrayList<>();
    for (List<StoreEntry> entries : byStore.values()) {
      StoreEntry first = entries.get(0);
      String names =
          entries.stream().map(StoreEntry::upstream).distinct().collect(Collectors.joining(", "));
      if (first.store().equals(store)) {
        lines.add(
            "The keys of %s were recorded in %s, which has since been emptied or replaced: its id was %s, and is now %s."
                .formatted(names, store, first.storeId(), identity.id()));
        lines.add("To keep finding those records, put that store's data back.");
      } else {
        lines.add(
            "The keys of %s were recorded in %s (id %s), but this start uses %s (id %s). Records do not move."
                .formatted(names, first.store(), first.storeId(), store, identity.id()));
        lines.add(
            "To keep finding those records, go on using "
                + first.store()
                + ": set store.path or store.redis, or pass --data or --redis.");
      }
    }
    return lines;
  }

  /**
   * The same two stores may be swapped again, so each time has the next token of a series. This
   * machine knows which it has used, and the store which others used in an earlier rollout.
   */
  private static String unspentToken(
      List<StoreEntry> elsewhere,
      StoreIdentity identity,
      List<AddressFile> files,
      NoteStore notes) {
    List<String> oldIds = elsewhere.stream().map(StoreEntry::storeId).distinct().sorted().toList();
    Predicate<String> isSpent =
        token -> {
          JsonNote note = tokenNote(token, notes);
          long usedAt = note.json().path("used_at").asLong(note.readAt());
          return files.stream().anyMatch(file -> file.hasSpent(token))
              || usedAt + ROLLOUT_MILLIS < note.readAt();
        };
    return Stream.iterate(0, count -> count + 1)
        .map(count -> Objection.token(List.of(oldIds, identity.id(), count)))
        .filter(isSpent.negate())
        .findFirst()
        .orElseThrow();
  }

  private static void spend(String token, NoteStore notes) {
    JsonNote note = tokenNote(token, notes);
    if (!note.json().has("used_at")) {
      note.json().put("used_at", note.readAt());
      notes.write(List.of(note), NoteStore.LASTING_MILLIS);
    }
  }

  private static JsonNote tokenNote(String token, NoteStore notes) {
    return notes.read(NoteStore.id("accept-note", token));
  }

  /**
   * Notes what the store in use holds of an upstream. Call it only while the addresses are bound.
   *
   * @param forgetsOthers whether the stores that served the upstream before no longer count
   */
  synchronized void note(
      List<InetSocketAddress> addresses,
      UpstreamSettings upstream,
      StoreIdentity identity,
      long remainingMillis,
      boolean open,
      boolean forgetsOthers) {
    inUse = true;
    long now = System.currentTimeMillis();
    List<String> own = addresses.stream().map(each -> AddressFile.namesFor(each).get(0)).toList();
    Predicate<StoreEntry> isOwn =
        old -> old.storeId().equals(identity.id()) && old.upstream().equals(upstream.name());
    Predicate<StoreEntry> isForgotten =
        old -> forgetsOthers && !old.storeId().equals(identity.id()) && old.concerns(upstream);
    for (String name : fileNames(addresses)) {
      edit(
          List.of(name),
          file -> {
            // A store that was emptied a moment ago says that it has nothing.
            long expiresAt =
                file.entries().stream()
                    .filter(isOwn)
                    .mapToLong(StoreEntry::expiresAt)
                    .reduce(now + remainingMillis, Math::max);
            StoreEntry entry =
                new StoreEntry(
                    upstream.name(), upstream.urlHash(), identity.id(), store, expiresAt, open);
            file.remove(isForgotten.or(old -> !old.hasRecords(now)));
            if (own.contains(name)) {
              file.remove(isOwn);
              if (entry.hasRecords(now)) {
                file.add(entry);
              }
            }
          });
    }
  }

  /** A folder that stops working leaves a gateway as one without a folder, which may serve too. */
  private synchronized void edit(List<String> names, Consumer<AddressFile> change) {
    for (String name : writeFault == null ? names : List.<String>of()) {
      try {
        AddressFile file = AddressFile.read(folder, name);
        change.accept(file);
        file.save();
      } catch (IOException e) {
        if (!failing) {
          LOG.error(
              "A later start may not notice another store, since {} cannot be kept: {}",
              name,
              e.getMessage());
        }
        failing = true;
      }
    }
  }
}

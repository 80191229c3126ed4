package io.oncegate.startup;

import io.oncegate.config.diff.UpstreamSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The note that holds the settings which one upstream's name has run with, oldest first. */
final class UpstreamHistory {
  private static final int MAX_VERSIONS = 32;
  static final int MAX_NAMES = 1_000;

  private final JsonNote note;
  private final List<SettingsVersion> versions;

  private UpstreamHistory(JsonNote note) {
    this.note = note;
    this.versions = new ArrayList<>(versionsIn(note.json()));
  }

  /** Leaves out the versions that have neither records nor instances. */
  static UpstreamHistory read(NoteStore store, String name) {
    UpstreamHistory history =
        new UpstreamHistory(
            store.read(NoteStore.id("upstream-note", name), UpstreamHistory::validate));
    history.addSpareClaims(spareNote(store, name));
    if (history.versions.removeIf(version -> version.isObsolete(history.now()))) {
      history.save();
    }
    return history;
  }

  /** Reads, changes and writes a history, again if another write comes between. */
  static UpstreamHistory edit(NoteStore store, String name, Consumer<UpstreamHistory> change) {
    return NoteStore.retrying(
        () -> {
          UpstreamHistory history = read(store, name);
          change.accept(history);
          return store.write(List.of(history.note), NoteStore.LASTING_MILLIS) ? history : null;
        });
  }

  /**
   * Notes claims for an instance that cannot read the history, because a newer one has encrypted
   * it. Others only read this spare note, so it stays readable to its writers while a key is rolled
   * out.
   */
  static void noteSpareClaims(
      NoteStore store, UpstreamSettings settings, long claimsUntil, long writesUntil) {
    NoteStore.retrying(
        () -> {
          JsonNote spare = spareNote(store, settings.name());
          new ClaimTimes(spare.json().withObjectProperty(SettingsJson.idOf(settings)))
              .extend(claimsUntil, writesUntil);
          spare.rewrite();
          return store.write(List.of(spare), NoteStore.LASTING_MILLIS) ? spare : null;
        });
  }

  private static JsonNote spareNote(NoteStore store, String name) {
    return store.read(NoteStore.id("upstream-spare-note", name));
  }

  private void addSpareClaims(JsonNote spare) {
    for (SettingsVersion version : versions) {
      if (spare.json().get(version.id()) instanceof ObjectNode json) {
        ClaimTimes times = new ClaimTimes(json);
        if (times.claimsUntil()
            > version.claimsUnder(null).map(ClaimTimes::claimsUntil).orElse(0L)) {
          version.noteClaimsUnderAll(times.claimsUntil(), times.writesUntil(), times.claimsUntil());
        }
      }
    }
  }

  /** The note that lists the names under which a URL is served, so that a rename can be seen. */
  static JsonNote namesAt(NoteStore store, String urlHash) {
    return store.read(NoteStore.id("url-note", urlHash));
  }

  private static void validate(ObjectNode json) {
    for (SettingsVersion version : versionsIn(json)) {
      String unused = version.id();
      version.claims().forEach(version::nameIn);
    }
  }

  private static List<SettingsVersion> versionsIn(ObjectNode json) {
    return json.path("versions")
        .valueStream()
        .map(version -> new SettingsVersion(version.asObject()))
        .toList();
  }

  JsonNote note() {
    return note;
  }

  long now() {
    return note.readAt();
  }

  List<SettingsVersion> versions() {
    return List.copyOf(versions);
  }

  Optional<SettingsVersion> version(String id) {
    return versions.stream().filter(version -> version.id().equals(id)).findFirst();
  }

  /** Prolongs the waivers of these versions, unless they have come back into use. */
  void keepWaived(Set<String> ids) {
    versions.stream()
        .filter(version -> version.isWaived() && ids.contains(version.id()))
        .forEach(version -> version.waive(now()));
  }

  /** The other names that any version lists in {@code formerly}. */
  List<String> formerNames() {
    return versions.stream()
        .flatMap(version -> version.settings().formerNames().stream())
        .distinct()
        .toList();
  }

  /** Whether this name has served its URL at the same time as the other, and so is not its heir. */
  boolean ranBeside(String other) {
    return SettingsJson.texts(note.json(), "beside").contains(other);
  }

  void addBeside(String other) {
    SettingsJson.addText(note.json(), "beside", other, MAX_NAMES);
  }

  /** The version with these settings, which an instance of the fleet is using now. */
  SettingsVersion register(UpstreamSettings settings, String fleet) {
    SettingsVersion version = version(SettingsJson.idOf(settings)).orElse(null);
    if (version == null) {
      if (versions.size() >= MAX_VERSIONS) {
        makeRoom();
      }
      version = SettingsVersion.of(settings, now());
      versions.add(version);
      save();
    }
    version.see(fleet, now());
    return version;
  }

  /**
   * If every version has records, the next one answers for those of the oldest. It passed a check
   * against them, so whatever finds all of its records finds those too.
   */
  private void makeRoom() {
    SettingsVersion gone =
        versions.stream().min(Comparator.comparing(this::needsFinding)).orElseThrow();
    versions.remove(gone);
    if (needsFinding(gone)) {
      long claimsUntil = gone.claims().stream().mapToLong(ClaimTimes::claimsUntil).max().orElse(0);
      versions.get(0).noteClaimsUnderAll(claimsUntil, gone.expiresAt(), now());
    }
  }

  private boolean needsFinding(SettingsVersion version) {
    return !version.isWaived() && version.hasRecords(now());
  }

  /**
   * Looks for open records under the versions that may have some.
   *
   * @param aheadMillis how long it may be until the next look
   * @param closedBy the latest time at which a record can have been closed since the last look
   */
  void lookForOpenRecords(OpenRecords open, long aheadMillis, long closedBy) {
    for (SettingsVersion version : versions) {
      for (ClaimTimes times : version.claims()) {
        if (!times.isOpen() || open.startedAt() < times.claimsUntil()) {
          continue;
        }
        if (!open.anyClaimedBy(version.nameIn(times), times.claimsUntil())) {
          times.close(closedBy);
        } else if (times.writesUntil() < now() + aheadMillis) {
          times.extend(0, now() + 2 * aheadMillis);
        }
      }
    }
  }

  private void save() {
    versions.stream().map(SettingsVersion::json).forEach(note.json().putArray("versions")::add);
    if (versions.isEmpty()) {
      note.json().remove("beside");
    }
  }
}

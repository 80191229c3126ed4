package io.oncegate.startup;

import io.oncegate.config.diff.UpstreamSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the earlier names whose retries an upstream will get, from the store's notes of who served
 * each URL, host and port.
 */
final class Predecessors {
  private final NoteStore store;
  private final Presence presence;
  private final Fleet fleet;
  private final Set<String> replacedNames;
  private final Function<String, UpstreamHistory> histories;
  private final Consumer<String> warnings;
  private final Map<String, JsonNote> namesByPlace = new HashMap<>();

  /** {@code replacedNames} are those of the configuration that a reload replaces. */
  Predecessors(
      NoteStore store,
      Presence presence,
      Fleet fleet,
      Set<String> replacedNames,
      Function<String, UpstreamHistory> histories,
      Consumer<String> warnings) {
    this.store = store;
    this.presence = presence;
    this.fleet = fleet;
    this.replacedNames = replacedNames;
    this.histories = histories;
    this.warnings = warnings;
  }

  /** The histories of the names whose retries the upstream will get, its own first. */
  List<UpstreamHistory> of(UpstreamSettings upstream, UpstreamHistory own) {
    Set<String> names = new LinkedHashSet<>(List.of(upstream.name()));
    if (upstream.keepsRecords()) {
      upstream.formerNames().stream().filter(name -> !fleet.serves(name)).forEach(names::add);
      own.formerNames().stream().filter(name -> fleet.hasLeft(name, upstream)).forEach(names::add);
      names.addAll(earlierNamesOfUrl(upstream, own));
      names.addAll(earlierNamesOfAddresses(upstream));
    }
    return names.stream().map(histories).toList();
  }

  private List<String> earlierNamesOfUrl(UpstreamSettings upstream, UpstreamHistory own) {
    boolean isNew = own.versions().isEmpty();
    List<String> earlier = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (String name : SettingsJson.texts(namesAt(upstream).json(), "names")) {
      if (!fleet.hasLeft(name, upstream) || own.formerNames().contains(name)) {
        continue;
      }
      UpstreamHistory other = histories.apply(name);
      if (other.formerNames().contains(upstream.name())) {
        earlier.add(name);
      } else if (!isNew && (own.ranBeside(name) || other.ranBeside(upstream.name()))) {
        others.add(name);
      } else if (isAnotherGateways(name, other)) {
        others.add(name);
        others.addAll(other.formerNames());
        if (isNew && upstream.formerNames().isEmpty()) {
          warnings.accept(
              "A running gateway serves the url of %s under the name %s, and the two do not know each other's keys. If this is a rename, stop now and add formerly: [{name: %s}]."
                  .formatted(upstream.name(), name, name));
        }
      } else {
        earlier.add(name);
      }
    }
    others.forEach(own::addBeside);
    earlier.removeAll(others);
    return earlier;
  }

  private boolean isAnotherGateways(String name, UpstreamHistory history) {
    return !replacedNames.contains(name)
        && history.versions().stream()
            .anyMatch(version -> !version.isWaived() && presence.isAnyRunning(version.fleets()));
  }

  /** Only when it first takes an address: gateways on other machines may use the same port. */
  private List<String> earlierNamesOfAddresses(UpstreamSettings upstream) {
    return addresses(upstream)
        .map(note -> SettingsJson.texts(note.json(), "names"))
        .filter(names -> !names.contains(upstream.name()))
        .flatMap(List::stream)
        .filter(name -> fleet.hasLost(name) && !isAnotherGateways(name, histories.apply(name)))
        .toList();
  }

  /** The note of the names under which the upstream's URL is served. */
  JsonNote namesAt(UpstreamSettings upstream) {
    return namesAt(upstream.urlHash());
  }

  /** That note, and those of its hosts and its port. */
  List<JsonNote> notesOf(UpstreamSettings upstream) {
    return Stream.concat(Stream.of(namesAt(upstream)), addresses(upstream)).toList();
  }

  private Stream<JsonNote> addresses(UpstreamSettings upstream) {
    Stream<String> port =
        upstream.port() == 0 ? Stream.empty() : Stream.of("port " + upstream.port());
    return Stream.concat(port, upstream.hosts().stream().map(host -> "host " + host))
        .map(this::namesAt);
  }

  private JsonNote namesAt(String place) {
    return namesByPlace.computeIfAbsent(place, unused -> UpstreamHistory.namesAt(store, place));
  }
}

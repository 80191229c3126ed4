package io.oncegate.config.diff;

import io.oncegate.config.Config;
import io.oncegate.config.diff.Change.Consequence;
import io.oncegate.core.message.Bytes;
import io.oncegate.store.StoreSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Finds the changes of a configuration after which a retry would not find its record, would not get
 * its answer, or the provider would not know it for a retry. A change that an entry of {@code
 * formerly} covers is none.
 */
public final class IdentityChanges {
  private IdentityChanges() {}

  /** Takes it that there are records under all of the earlier rules, the former ones included. */
  public static List<Change> between(Config before, Config after) {
    List<UpstreamSettings> earlier = before.upstreams().stream().map(UpstreamSettings::of).toList();
    List<UpstreamSettings> later = after.upstreams().stream().map(UpstreamSettings::of).toList();
    List<UpstreamSettings> enforced =
        earlier.stream().filter(UpstreamSettings::keepsRecords).toList();
    List<Change> changes = new ArrayList<>();
    if (!enforced.isEmpty()) {
      changes.addAll(ofStore(before.store(), after.store()));
    }
    for (UpstreamSettings old : enforced) {
      List<UpstreamSettings> heirs = heirs(old, earlier, later);
      if (heirs.isEmpty()) {
        changes.add(
            change(
                Consequence.UNANSWERED,
                old.name(),
                "upstreams",
                "The upstream %s is removed, so retries of its keys would no longer get their answers."
                    .formatted(old.name())));
      }
      heirs.forEach(heir -> changes.addAll(ofRoutes(old, heir, (route, rules) -> true)));
      changes.addAll(ofAddresses(old, later, (route, rules) -> true));
    }
    return changes.stream().distinct().toList();
  }

  /** {@code hasRecords} says under which of an old route's rules records may exist. */
  public static List<Change> ofRoutes(
      UpstreamSettings before,
      UpstreamSettings after,
      BiPredicate<RouteSettings, RuleSettings> hasRecords) {
    return new RouteChanges(before, after, hasRecords).find();
  }

  /** The upstreams that will get the old one's retries. */
  private static List<UpstreamSettings> heirs(
      UpstreamSettings old, List<UpstreamSettings> earlier, List<UpstreamSettings> later) {
    List<UpstreamSettings> heirs =
        later.stream().filter(each -> each.name().equals(old.name())).toList();
    if (heirs.isEmpty()) {
      heirs = later.stream().filter(each -> each.formerNames().contains(old.name())).toList();
    }
    // A name that has moved to another provider leaves its retries to a new name for the old one.
    if (heirs.stream().noneMatch(heir -> heir.knowsUrlOf(old) || !heir.name().equals(old.name()))) {
      Stream<UpstreamSettings> renamed =
          later.stream()
              .filter(
                  each ->
                      old.formerNames().contains(each.name())
                          || each.urlHash().equals(old.urlHash()))
              .filter(each -> earlier.stream().noneMatch(was -> was.name().equals(each.name())));
      heirs = Stream.concat(heirs.stream(), renamed).toList();
    }
    return heirs;
  }

  /** A port or a host that leads to another upstream renames the upstream for its callers. */
  public static List<Change> ofAddresses(
      UpstreamSettings old,
      List<UpstreamSettings> later,
      BiPredicate<RouteSettings, RuleSettings> hasRecords) {
    List<Change> changes = new ArrayList<>();
    for (UpstreamSettings other : later) {
      List<String> moved = addresses(old).stream().filter(addresses(other)::contains).toList();
      if (other.name().equals(old.name()) || moved.isEmpty()) {
        continue;
      }
      List<Change> uncovered =
          ofRoutes(old, other, hasRecords).stream().filter(Change::isUnsafe).toList();
      List<Change.Cure> cures =
          uncovered.stream().flatMap(change -> change.cures().stream()).distinct().toList();
      Optional<Consequence> worst =
          uncovered.stream().map(Change::effect).max(Comparator.naturalOrder());
      for (String address : moved) {
        String sentence =
            "%s moves from the upstream %s to %s, which would not answer retries of existing keys from their records."
                .formatted(address, old.name(), other.name());
        worst.ifPresent(
            effect ->
                changes.add(new Change(effect, other.name(), "address", false, sentence, cures)));
      }
    }
    return changes;
  }

  private static List<String> addresses(UpstreamSettings upstream) {
    List<String> addresses = new ArrayList<>();
    upstream.hosts().forEach(host -> addresses.add("The host " + host));
    if (upstream.port() != 0) {
      addresses.add("The port " + upstream.port());
    }
    return addresses;
  }

  private static List<Change> ofStore(StoreSettings before, StoreSettings after) {
    if (!before.holdsSameRecordsAs(after)) {
      return List.of(
          change(
              Consequence.SENT_AGAIN,
              "",
              "store",
              "The store changes from %s to %s. Records do not move with it, so retries of existing keys would be sent again."
                  .formatted(before.describe(), after.describe())));
    }
    List<Bytes> keys = before.encryptionKeys();
    if (!keys.isEmpty() && !after.encryptionKeys().contains(keys.get(0))) {
      return List.of(
          change(
              Consequence.UNANSWERED,
              "",
              "store.encryption_keys",
              "store.encryption_keys drops the key that existing records are written with, so they could not be read."
                  + " Keep it after the new one until their retention has passed."));
    }
    return List.of();
  }

  private static Change change(
      Consequence effect, String upstream, String setting, String sentence) {
    return new Change(effect, upstream, setting, false, sentence, List.of());
  }
}

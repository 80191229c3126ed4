package io.oncegate.config.diff;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One difference between two configurations that a retry would notice.
 *
 * @param upstream its name after the change; empty for a change of the store
 * @param dropped whether an entry of {@code formerly} covered it before
 * @param cures the entries of {@code formerly} that would cover it, if any can
 */
public record Change(
    Consequence effect,
    String upstream,
    String setting,
    boolean dropped,
    String sentence,
    List<Cure> cures) {
  /** What becomes of a retry, from the mildest to the worst. */
  public enum Consequence {
    /** It may be refused, after a change that is usually meant, such as another {@code url}. */
    NOTICE,
    /** It is refused or no longer protected, or its upstream is gone. */
    UNANSWERED,
    /** It meets the pointer that newer settings left for these ones, and gets 503. */
    POINTED_AWAY,
    /** It finds its record, but the provider would get its key in another way. */
    OTHER_PROVIDER_KEY,
    /** It does not find its record. */
    SENT_AGAIN
  }

  /**
   * An entry of {@code formerly}.
   *
   * @param place where it belongs, as part of a sentence
   * @param entry as YAML
   */
  public record Cure(String place, String entry) {}

  /** Whether {@code check --against} fails for it, and a reload needs force. */
  public boolean isUnsafe() {
    return effect != Consequence.NOTICE || dropped;
  }

  /** For each place a line that names it, and one to paste there. */
  public static List<String> cureLines(List<Change> changes) {
    Map<String, Set<String>> entries = new LinkedHashMap<>();
    for (Change change : changes) {
      for (Cure cure : change.cures()) {
        entries.computeIfAbsent(cure.place(), unused -> new LinkedHashSet<>()).add(cure.entry());
      }
    }
    return entries.entrySet().stream()
        .map(
            place ->
                List.of(
                    "To keep finding those records, add this to %s, beside any entries that it has:"
                        .formatted(place.getKey()),
                    "  formerly: [" + String.join(", ", place.getValue()) + "]"))
        .flatMap(List::stream)
        .toList();
  }

  /** The sentence and its cure on one line, for a change that is let through. */
  public String warning() {
    StringBuilder text = new StringBuilder(sentence);
    for (Cure cure : cures) {
      text.append(
          " To cover that, list %s under formerly on %s.".formatted(cure.entry(), cure.place()));
    }
    return text.toString();
  }
}

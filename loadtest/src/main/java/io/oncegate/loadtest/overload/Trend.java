package io.oncegate.loadtest.overload;

import io.oncegate.loadtest.support.Texts;
import java.util.List;

/** A quantity early and late in a run, after warm-up. */
record Trend(double early, double late) {
  /** The medians of the first and last thirds, so that one spike decides nothing. */
  static Trend of(List<Double> samples) {
    int third = Math.max(1, samples.size() / 3);
    return new Trend(
        median(samples.subList(0, third)),
        median(samples.subList(samples.size() - third, samples.size())));
  }

  private static double median(List<Double> samples) {
    return samples.stream().sorted().toList().get(samples.size() / 2);
  }

  boolean isFlat(double allowedGrowth) {
    return late - early <= allowedGrowth;
  }

  @Override
  public String toString() {
    return Texts.format("%,.1f, then %,.1f", early, late);
  }
}

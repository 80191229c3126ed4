package io.oncegate.store.codec;

import java.util.List;

/** The checks of both formats' readers, which fail with an {@link IllegalArgumentException}. */
final class Payloads {
  private Payloads() {}

  static <T> T pick(List<T> choices, long number) {
    require(number >= 0 && number < choices.size());
    return choices.get((int) number);
  }

  static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException();
    }
  }
}

package io.oncegate.core;

import org.jspecify.annotations.Nullable;

/**
 * What to make of an attempt or a lookup that has ended.
 *
 * @param write what to store first, if anything
 * @param answer what the caller is then told; null if the request meets its record again
 * @param recovery how this settles an unknown outcome, if it does
 */
public record Conclusion(
    @Nullable Write write, @Nullable Answer answer, Events.@Nullable Recovery recovery) {
  static final Conclusion MEET_AGAIN = new Conclusion(null, null, null);

  static Conclusion tell(Answer answer) {
    return new Conclusion(null, answer, null);
  }
}

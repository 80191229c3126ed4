package io.oncegate.core.decision;

import io.oncegate.core.message.Answer;
import io.oncegate.core.record.ConditionalWrite;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ResultDecider} has decided.
 *
 * @param write what to store before the caller is told, if anything
 * @param answer what the caller is told; null if {@link RequestDecider} decides again instead,
 *     which may lead to a lookup or a send
 * @param recovery for the metrics: how this settles an unknown outcome, if it does
 */
public record Conclusion(
    @Nullable ConditionalWrite write, @Nullable Answer answer, @Nullable Recovery recovery) {
  static final Conclusion DECIDE_AGAIN = new Conclusion(null, null, null);

  static Conclusion respond(Answer answer) {
    return new Conclusion(null, answer, null);
  }

  public Conclusion withWrite(ConditionalWrite next) {
    return new Conclusion(next, answer, recovery);
  }
}

package io.oncegate.identity;

import io.oncegate.core.Problem;

/** A message is ambiguous or over a limit. The text is a sentence free of the message's data. */
final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean overLimit;

  private Unreadable(String sentence, boolean overLimit) {
    super(sentence, null, false, false);
    this.overLimit = overLimit;
  }

  static Unreadable because(String sentence) {
    return new Unreadable(sentence, false);
  }

  static Unreadable overLimit(String sentence) {
    return new Unreadable(sentence, true);
  }

  Identification.Refused refusal(Problem unlessOverLimit) {
    return new Identification.Refused(
        overLimit ? Problem.BODY_TOO_LARGE : unlessOverLimit, String.valueOf(getMessage()));
  }
}

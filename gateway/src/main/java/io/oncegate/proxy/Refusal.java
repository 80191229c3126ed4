package io.oncegate.proxy;

import io.oncegate.core.Answer;
import io.oncegate.core.Problem;

/** A request is turned away on its head alone. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  private final Problem problem;

  Refusal(Problem problem, String sentence) {
    super(sentence, null, false, false);
    this.problem = problem;
  }

  static Refusal badRequest(String sentence) {
    return new Refusal(Problem.BAD_REQUEST, sentence);
  }

  Answer.Failure failure() {
    return Answer.of(problem, String.valueOf(getMessage()));
  }
}

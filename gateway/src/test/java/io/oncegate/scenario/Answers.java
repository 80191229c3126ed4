package io.oncegate.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** What the caller should have been told. */
final class Answers {
  private Answers() {}

  static void assertAnswer(Message answer, int status, String idempotencyStatus) {
    assertThat(answer.status() + " " + answer.header("Idempotency-Status"))
        .as("%s", answer)
        .isEqualTo(status + " " + idempotencyStatus);
  }

  static void assertProblem(Message answer, int status, String code) {
    assertThat(answer.header("Content-Type"))
        .as("%s", answer)
        .isEqualTo("application/problem+json");
    assertThat(answer.status() + " " + answer.json().get("code").asString())
        .as("%s", answer)
        .isEqualTo(status + " " + code);
  }

  static void assertReplay(Message replay, Message first) {
    assertAnswer(replay, first.status(), "replayed");
    assertThat(replay.header("Idempotent-Replayed")).isEqualTo("true");
    assertThat(replay.header("Content-Type")).isEqualTo(first.header("Content-Type"));
    assertThat(replay.body()).isEqualTo(first.body());
  }

  /** Retries as a patient caller would, until the answer has this status. */
  static Message retryUntil(int status, Callable<Message> request) {
    return await()
        .pollInterval(Duration.ofMillis(100))
        .until(request, answer -> answer.status() == status);
  }

  /** Reads each caller's answer and hangs up. */
  static List<Message> readAll(List<RawClient> callers) {
    try {
      return callers.stream().map(RawClient::read).toList();
    } finally {
      callers.forEach(RawClient::close);
    }
  }
}

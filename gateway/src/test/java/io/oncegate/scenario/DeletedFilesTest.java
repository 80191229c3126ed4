package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.EmbeddedFile;
import io.oncegate.testing.Message;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The embedded store's files are deleted under a running gateway. */
class DeletedFilesTest extends Scenario {
  @Test
  void nothingIsSentTwiceAndNewKeysWaitForAnOperatorAlsoAfterARestart() throws IOException {
    EmbeddedFile file = own(new EmbeddedFile());
    String yaml = file.section() + "upstreams: {mail: {url: \"$provider\"}}";
    TestGateway first = gateway(yaml);
    Message early = first.post("/mail/letters", "early", BILL);

    file.deleteFiles();

    for (int i = 0; i < 100; i++) {
      assertProblem(first.post("/mail/letters", "late-" + i, BILL), 503, "store_unavailable");
    }
    assertThat(first.metric("oncegate_store_lost")).isOne();
    first.close();
    TestGateway second = gateway(yaml);
    assertReplay(second.post("/mail/letters", "early", BILL), early);
    assertProblem(second.post("/mail/letters", "late-0", BILL), 503, "store_unavailable");
    assertLedger(1, 1);

    assertThat(second.adminPost("/api/store/accept", Map.of()).status()).isEqualTo(200);
    assertAnswer(second.post("/mail/letters", "late-0", BILL), 201, "stored");
    assertLedger(2, 2);
  }
}

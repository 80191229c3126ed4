package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertReplay;
import static io.oncegate.scenario.Answers.readAll;
import static io.oncegate.scenario.Answers.retryUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.GatewayProcess;
import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changing the configuration and the processes under load. */
class ReloadTest extends Scenario {
  @Test
  void reloadsDropNoRequest() throws Exception {
    TestGateway gateway = gateway(bank(""));
    Traffic traffic = new Traffic((key, turn) -> gateway.post("/bank/payments", key, BILL));
    try (traffic) {
      for (int days = 8; days < 13; days++) {
        traffic.awaitMore();
        assertThat(gateway.reload(bank(", retention: " + days + "d"), false).status())
            .isEqualTo(200);
      }
    }

    assertThat(traffic.brokenConnections()).isZero();
    assertLedger(traffic.answered(), traffic.answered());
  }

  @Test
  void aCallUnderWayFinishesAndIsReplayedAfterTheReload() {
    TestGateway gateway = gateway(bank(""));
    provider.next(Script.actThenStall(gate));
    RawClient caller = gateway.begin("/bank/payments", key, BILL);
    provider.awaitCalls(1);

    gateway.reload(bank(", wait: 20s"), false);
    RawClient duplicate = gateway.begin("/bank/payments", key, BILL);
    gate.open();

    List<Message> answers = readAll(List.of(caller, duplicate));
    assertReplay(answers.get(1), answers.get(0));
    assertLedger(1, 1);
  }

  @Test
  void aBadFileOrANewIdentityIsRefusedAndTheOldOneStays() {
    TestGateway gateway = gateway(bank(""));
    Message first = gateway.post("/bank/payments", key, BILL, "Account: 1");
    String scoped = bank(", scope: \"header:Account\"");

    assertThat(gateway.reload(bank(", retension: 1d"), true).text())
        .contains("oncegate.yaml:1", "retention");
    assertThat(gateway.reload(scoped, false).text()).contains("could be sent again", "scope");
    assertThat(gateway.reload(bank("") + "server: {threads: 3}", true).text())
        .contains("needs a restart");

    assertThat(gateway.metric("oncegate_config_reloads_total", "refused")).isEqualTo(3);
    assertReplay(gateway.post("/bank/payments", key, BILL, "Account: 1"), first);
    assertThat(gateway.reload(scoped, true).status()).isEqualTo(200);
    assertAnswer(gateway.post("/bank/payments", key, BILL, "Account: 1"), 201, "stored");
  }

  @Test
  void sighupReadsTheFileAndItsSecretsAgain(@TempDir Path folder) throws IOException {
    Path token = Files.writeString(folder.resolve("token"), "first\n");
    String admin = "admin: {listen: \"127.0.0.1:0\", token: \"${file:" + token + "}\"}\n";
    GatewayProcess gateway = process(admin + bank(""));
    Files.writeString(token, "second\n");

    gateway.reload(
        admin + bank("").replace("{bank:", "{mail: {url: \"" + provider.url() + "\"}, bank:"));

    retryUntil(201, () -> gateway.post("/mail/letters", key, BILL));
    assertThat(gateway.adminGet("/api/stats", "Authorization: Bearer first").status())
        .isEqualTo(401);
    assertThat(gateway.adminGet("/api/stats", "Authorization: Bearer second").status())
        .isEqualTo(200);
  }

  @Test
  void aRollingRestartLeavesNoUnknownRecord() throws Exception {
    String yaml = storeOn(own(RedisServer.start()).url()) + bank("");
    List<GatewayProcess> gateways = List.of(process(yaml), process(yaml));
    provider.always(
        turn -> {
          letPass(Duration.ofMillis(20));
          Script.answer().play(turn);
        });
    Traffic traffic =
        new Traffic((key, turn) -> gateways.get(turn % 2).post("/bank/payments", key, BILL));
    try (traffic) {
      for (GatewayProcess gateway : gateways) {
        traffic.awaitMore();
        gateway.terminate();
        assertThat(gateway.awaitExit()).isZero();
        gateway.restart();
      }
      traffic.awaitMore();
    }

    assertThat(gateways.get(0).metric("oncegate_in_flight_records")).isZero();
    assertThat(gateways.get(0).unknownKeys("bank")).isEmpty();
    assertLedger(traffic.answered(), traffic.answered());
  }

  private String bank(String more) {
    return "upstreams: {bank: {url: \"" + provider.url() + "\"" + more + "}}\n";
  }
}

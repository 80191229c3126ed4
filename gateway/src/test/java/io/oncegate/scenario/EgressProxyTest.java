package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Message;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import org.junit.jupiter.api.Test;

/** Providers that are reached through an HTTP proxy. The fake plays the proxy, then the far end. */
class EgressProxyTest extends Scenario {
  private static final Script OPEN = Script.raw("HTTP/1.1 200 Connection established\r\n\r\n");

  @Test
  void theProxyIsAskedForATunnelAndAloneGetsItsPassword() {
    provider.next(OPEN);

    assertAnswer(throughProxy().post("/bank/payments", key, BILL), 201, "stored");

    Message connect = provider.calls("CONNECT").get(0);
    assertThat(connect.target()).isEqualTo("bank.invalid:80");
    assertThat(connect.header("Proxy-Authorization")).isEqualTo("Basic Z2F0ZTpwQHNz");
    Message payment = provider.effects().get(0);
    assertThat(payment.header("Host") + payment.target()).isEqualTo("bank.invalid/v1/payments");
    assertThat(payment.header("Proxy-Authorization")).isNull();
  }

  @Test
  void aRefusedTunnelLeavesTheKeyFree() {
    TestGateway gateway = throughProxy();
    provider.next(Script.respond(503, "{}"), OPEN);

    assertProblem(gateway.post("/bank/payments", key, BILL), 502, "upstream_unreachable");
    assertAnswer(gateway.post("/bank/payments", key, BILL), 201, "stored");
    assertThat(provider.calls("POST")).hasSize(1);
  }

  private TestGateway throughProxy() {
    return gateway(
        "upstreams: {bank: {url: \"http://bank.invalid/v1\", proxy: \"http://gate:p%40ss@127.0.0.1:"
            + provider.port()
            + "\"}}");
  }
}

package io.oncegate.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.GatewayProcess;
import io.oncegate.testing.Script;
import org.junit.jupiter.api.Test;

/** What a whole gateway writes about the requests that it serves. */
class AccessLogTest extends Scenario {
  @Test
  void noQueryOrCallersTokenIsLoggedWhateverBecomesOfTheRequest() {
    GatewayProcess gateway =
        process(
            """
            log: {access: true}
            upstreams:
              bank: {url: $provider}
              mail: {url: $provider, mode: observe}
              held:
                url: $provider
                callers: {billing: billing-secret-token}
                auth: {headers: {Authorization: Bearer sk_secret}}
            """);

    gateway.post("/bank/payments?api_key=secret", key, BILL);
    gateway.post("/bank/payments?api_key=secret", key, BILL);
    gateway.post("/mail/messages?api_key=secret", key, BILL);
    gateway.call("GET", "http://bank.example/bank/balance?api_key=secret", "");
    gateway.call("GET", "/nowhere?api_key=secret", "");
    gateway.call("GET", "/bank/../up?api_key=secret", "");
    String token = "Authorization: Bearer billing-secret-token";
    gateway.post("/held/payments?api_key=secret", key, BILL, token);
    gateway.post("/held/payments", "billing-secret-token", BILL, token);
    gateway.call("GET", "/held/billing-secret-token/balance", "", token);
    gateway.call("GET", "/held/billing-secret-token/balance", "");
    gateway.terminate();
    gateway.awaitExit();

    assertThat(gateway.output())
        .containsSubsequence(
            "path=/bank/payments status=201 outcome=stored",
            "path=/bank/payments status=201 outcome=replayed",
            "path=/mail/messages status=201",
            "path=/bank/balance status=201",
            "path=/nowhere status=404",
            "status=400",
            "path=/held/payments status=201",
            "path=/held/payments status=400",
            "path=/held status=400",
            "path=/held status=401 outcome=caller_unauthorized")
        .doesNotContain("api_key", "secret");
    assertThat(provider.calls())
        .hasSize(4)
        .allMatch(call -> call.target().endsWith("?api_key=secret"));
  }

  @Test
  void noSecretFromAPathIsShownUnlessTheFileAsksForIt() {
    String yaml =
        """
        upstreams:
          chat2:
            url: %s/base-s3cret
            hosts: [chat.example]
            routes: [{match: "POST /hooks/{token}"}, {match: "POST /chat2/**"}]
        """
            .formatted(provider.url());
    GatewayProcess gateway = process(yaml + "log: {access: true}");

    provider.next(Script.drop());
    String lost = gateway.post("/chat2/bot1:s3cret/sendMessage", key, BILL).text();
    gateway.post("/chat2/hooks/sesame", key + "2", "{}");
    gateway.post("/chat2", key + "3", "[]", "Host: chat.example");
    gateway.call("GET", "/bot1:s3cret/getUpdates", "");
    String refused = gateway.call("GET", "/chat2/bot1:s3cret/../up", "").text();
    gateway.call("GET", "/chat2/bot1:s3cret with a space", "");
    await().until(() -> gateway.output().split("status=400", -1).length == 3);

    assertThat(gateway.output())
        .contains(
            "-> " + provider.url() + "\n",
            "path=/chat2/*/sendMessage status=504",
            "path=/chat2/hooks/{token} status=201",
            "path=/chat2/** status=201",
            "path=/*/getUpdates status=404");
    assertThat(
            gateway.output()
                + lost
                + refused
                + gateway.awaitState("chat2", key, "unknown")
                + gateway.adminGet("/api/stats").text()
                + gateway.adminGet("/metrics").text())
        .doesNotContain("s3cret", "sesame");
    assertThat(provider.calls().get(0).target()).isEqualTo("/base-s3cret/bot1:s3cret/sendMessage");

    gateway.reload(yaml + "log: {access: true, paths: true}");
    await().until(() -> gateway.output().contains("Reloaded"));
    gateway.post("/chat2/hooks/sesame", key + "2", "{}");
    await().until(() -> gateway.output().contains("path=/chat2/hooks/sesame "));
  }
}

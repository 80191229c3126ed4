package io.oncegate.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.Gate;
import io.oncegate.testing.GatewayProcess;
import io.oncegate.testing.TestGateway;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/**
 * Tests that see only what callers, operators and the provider see. A class shares its provider and
 * gateways; each test has its own key and an empty ledger, and must leave the gateways idle.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Scenario {
  static final String BILL = "{\"amount\":12000}";
  static final String OTHER_BILL = "{\"amount\":99000}";
  static final String FIRST_RECEIPT = "{\"id\":1}";

  final FakeProvider provider = FakeProvider.start();
  String key;
  Gate gate;

  private final Deque<AutoCloseable> owned = new ArrayDeque<>(List.of(provider));

  /**
   * Starts a gateway for the rest of the class. {@code $provider} stands for the provider's URL.
   */
  TestGateway gateway(String yaml) {
    return own(TestGateway.start(yaml.replace("$provider", provider.url())));
  }

  GatewayProcess process(String yaml) {
    return own(GatewayProcess.start(yaml.replace("$provider", provider.url())));
  }

  static String storeOn(String redisUrl) {
    return "store: {redis: \"" + redisUrl + "\"}\n";
  }

  <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  /** What {@link Business#courier} takes. */
  static String shipment(String reference) {
    return "{\"reference\":\"" + reference + "\"}";
  }

  /** For the few behaviours that are about time itself. A slow machine only makes it longer. */
  static void letPass(Duration time) throws InterruptedException {
    Thread.sleep(time.toMillis());
  }

  void assertLedger(int calls, int effects) {
    assertThat(provider.calls()).as("calls").hasSize(calls);
    assertThat(provider.effects()).as("effects").hasSize(effects);
  }

  @BeforeEach
  void startAfresh() {
    key = UUID.randomUUID().toString();
    gate = new Gate();
    provider.clear();
  }

  @AfterEach
  void leaveNothingBehind() {
    gate.open();
    for (AutoCloseable resource : owned) {
      if (resource instanceof TestGateway gateway) {
        gateway.awaitIdle();
      }
    }
  }

  @AfterAll
  void stopEverything() throws Exception {
    for (AutoCloseable resource : owned) {
      resource.close();
    }
  }
}

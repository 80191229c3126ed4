package io.oncegate.sandbox;

import java.net.URI;
import java.net.http.HttpClient;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import tools.jackson.databind.node.ObjectNode;

/**
 * The story of a job that calls three providers once, dies with their answers on the way, and never
 * retries. The providers go down with it, until the visitor restarts them.
 */
final class Crash {
  private final SandboxProvider bank = new Bank();
  private final SandboxProvider courier = new Courier();
  private final SandboxProvider mail = new Mail();
  private final Map<SandboxProvider, Job> jobs = new LinkedHashMap<>();
  private final DemoReceiver receiver;
  private int number = 2000;

  Crash(DemoReceiver receiver) {
    this.receiver = receiver;
    startOver();
  }

  /** Its name in the sandbox and at the gateway, where the other stories' have no worker. */
  static String upstream(SandboxProvider provider) {
    return "background-" + provider.name();
  }

  List<SandboxProvider> providers() {
    return List.of(bank, courier, mail);
  }

  /** Takes new references. The ledgers and the gateway's records keep the old ones. */
  void startOver() {
    jobs.values().forEach(Job::abandon);
    restartProviders();
    number++;
    jobs.put(bank, new Job(bank, Bank.sampleOrder("bill-" + number)));
    jobs.put(courier, new Job(courier, Courier.sampleOrder("parcel-" + number)));
    jobs.put(mail, new Job(mail, Mail.sampleOrder("notice-" + number)));
  }

  /**
   * Sends the three requests.
   *
   * @param loop the thread that owns this story
   */
  void send(HttpClient client, URI gateway, Executor loop) {
    if (jobs.values().stream().anyMatch(Job::wasTried)) {
      throw new SandboxException(409, "This job runs only once. Start over.");
    }
    jobs.forEach(
        (provider, job) -> job.send(client, gateway.resolve(upstream(provider) + "/"), true, loop));
  }

  void cut() {
    if (!jobs.values().stream().allMatch(Job::isHeld)) {
      throw new SandboxException(409, "The three answers are not all on their way.");
    }
    providers().forEach(provider -> provider.setDown(true));
    jobs.values().forEach(Job::cut);
  }

  void restartProviders() {
    providers().forEach(provider -> provider.setDown(false));
  }

  ObjectNode toJson() {
    ObjectNode json = SandboxReply.object().put("down", bank.isDown());
    ObjectNode byProvider = json.putObject("jobs");
    jobs.forEach(
        (provider, job) -> {
          ObjectNode state = job.toJson().put("upstream", upstream(provider));
          state.putArray("events").addAll(receiver.about(upstream(provider), job.reference()));
          byProvider.set(provider.name(), state);
        });
    return json;
  }
}

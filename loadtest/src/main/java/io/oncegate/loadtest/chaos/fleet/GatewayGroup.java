package io.oncegate.loadtest.chaos.fleet;

import io.oncegate.loadtest.chaos.receiver.BookingReceiver;
import io.oncegate.loadtest.chaos.settings.ChaosSettings;
import io.oncegate.loadtest.chaos.workload.CallerReply;
import io.oncegate.loadtest.chaos.workload.PlannedAction;
import io.oncegate.loadtest.support.Checkout;
import io.oncegate.loadtest.support.GatewayBuild;
import io.oncegate.loadtest.support.Ports;
import io.oncegate.loadtest.support.TempFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The gateway processes, and what their admin API says. */
public final class GatewayGroup implements AutoCloseable {
  private static final int SHARING_A_REDIS = 2;
  private static final long LOSS_CHECK_MILLIS = 500;

  private final List<FleetMember> members = new ArrayList<>();

  /** A thread for each, since a paused gateway holds its caller up. */
  private final ScheduledExecutorService watch = Executors.newScheduledThreadPool(SHARING_A_REDIS);

  private final GatewayBuild thisBuild;
  private final FleetConfig finalConfig;

  /**
   * Starts them without waiting. In a rollout they start as what is to be replaced.
   *
   * @param redisUrl null for the embedded store
   * @param receiver null unless they finish in the background
   */
  public GatewayGroup(
      ChaosSettings settings,
      TempFolder folder,
      @Nullable String redisUrl,
      int providerPort,
      @Nullable BookingReceiver receiver,
      List<String> javaOptions,
      FleetAlarms alarms) {
    thisBuild = GatewayBuild.ofClassPath(javaOptions);
    finalConfig =
        new FleetConfig(settings, redisUrl, providerPort, receiver, true, settings.rename());
    GatewayBuild build = thisBuild;
    FleetConfig config = new FleetConfig(settings, redisUrl, providerPort, receiver, true, false);
    if (settings.upgradeFrom() != null) {
      Checkout earlier = Checkout.ofLaunch().withLauncher(Path.of(settings.upgradeFrom()));
      build = new GatewayBuild(earlier.launcher().apply(javaOptions));
      String sample = config.text(Ports.free(), Ports.free());
      boolean verifies = build.accepts(folder.write("gateway/check/oncegate.yaml", sample));
      config = new FleetConfig(settings, redisUrl, providerPort, receiver, verifies, false);
    }
    for (int i = 0; i < (redisUrl == null ? 1 : SHARING_A_REDIS); i++) {
      FleetMember member = new FleetMember("gateway-" + i, folder, alarms, build, config);
      members.add(member);
      watch.scheduleWithFixedDelay(
          member::checkForLoss, 0, LOSS_CHECK_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  public List<Integer> ports() {
    return members.stream().map(member -> member.port).toList();
  }

  public void awaitClaims() {
    members.forEach(FleetMember::awaitClaims);
  }

  public void restart(int target) {
    member(target).restart();
  }

  public void pauseDuring(int target, Runnable meanwhile) {
    member(target).pauseDuring(meanwhile);
  }

  /** Gives one gateway this build and the final configuration. */
  public void replace(int target) {
    member(target).replace(thisBuild, finalConfig);
  }

  /** Kills them all before any starts again, so that only what is in the store survives. */
  public void restartAll() {
    checkForLoss();
    members.forEach(FleetMember::kill);
    members.parallelStream().forEach(FleetMember::startAgain);
    awaitClaims();
  }

  /** Insists on a reading from each, so that a missing gauge cannot pass for a quiet one. */
  public void checkForLoss() {
    members.forEach(each -> each.await("tell whether its store is lost", each::checkForLoss));
  }

  public void awaitNothingInFlight(String account) {
    member(0).await("end its attempts", () -> list("in_flight", account).isEmpty());
  }

  /** The records of an account that an operator would find in this state, by key. */
  public Map<String, JsonNode> list(String state, String account) {
    Map<String, JsonNode> records = new HashMap<>();
    String cursor = "";
    while (true) {
      JsonNode page = get("/api/records?limit=1000&state=" + state + cursor);
      for (JsonNode record : page.path("records")) {
        if (record.path("scope").valueStream().anyMatch(part -> part.asString().equals(account))) {
          records.put(record.path("key").asString(), record);
        }
      }
      if (!page.path("next").isString()) {
        return records;
      }
      cursor = "&cursor=" + page.path("next").asString();
    }
  }

  /** Releases a listed record as an operator, as soon as its {@code settle} has passed. */
  public void release(JsonNode record) {
    String target = "/api/records/" + record.path("id").asString() + "/release";
    Map<String, Object> verdict =
        Map.of("reason", "Not in the ledger", "revision", record.path("revision"));
    ask(target, admin -> admin.post(target, verdict));
  }

  /** What the admin API says about an action, as evidence: its record, or why there is none. */
  public JsonNode record(String account, PlannedAction action) {
    String upstream = action.provider().upstream(finalConfig.renamed());
    CallerReply reply =
        member(0)
            .admin
            .get(
                "/api/records?upstream=%s&scope=%s&key=%s"
                    .formatted(upstream, account, action.reference()));
    return reply.status() == 200
        ? JsonMapper.shared().readTree(reply.body()).path("records")
        : JsonMapper.shared().valueToTree(reply);
  }

  @Override
  public void close() {
    watch.shutdownNow();
    members.forEach(FleetMember::close);
  }

  private FleetMember member(int target) {
    return members.get(target % members.size());
  }

  private JsonNode get(String target) {
    return ask(target, admin -> admin.get(target));
  }

  /** Repeats a call until it is answered with 200. */
  private JsonNode ask(String target, Function<AdminCalls, CallerReply> call) {
    FleetMember first = member(0);
    AtomicReference<String> body = new AtomicReference<>("");
    first.await(
        "answer " + target,
        () -> {
          CallerReply reply = call.apply(first.admin);
          body.set(reply.body());
          return reply.status() == 200;
        });
    return JsonMapper.shared().readTree(body.get());
  }
}

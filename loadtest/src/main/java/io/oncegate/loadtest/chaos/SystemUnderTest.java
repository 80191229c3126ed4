package io.oncegate.loadtest.chaos;

import static java.util.Objects.requireNonNull;

import io.oncegate.loadtest.chaos.fleet.FleetAlarms;
import io.oncegate.loadtest.chaos.fleet.GatewayGroup;
import io.oncegate.loadtest.chaos.provider.ProviderServer;
import io.oncegate.loadtest.chaos.receiver.BookingReceiver;
import io.oncegate.loadtest.chaos.redis.RedisDeployment;
import io.oncegate.loadtest.chaos.settings.ChaosSettings;
import io.oncegate.loadtest.chaos.settings.StoreTopology;
import io.oncegate.loadtest.chaos.workload.CallerProcess;
import io.oncegate.loadtest.chaos.workload.JobQueue;
import io.oncegate.loadtest.support.ChildProcess;
import io.oncegate.loadtest.support.EnumNames;
import io.oncegate.loadtest.support.RestartableProcess;
import io.oncegate.loadtest.support.Sleep;
import io.oncegate.loadtest.support.TempFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The queue and all the processes under one kind of protection, and the faults that they can be
 * given.
 */
final class SystemUnderTest implements AutoCloseable {
  /** Small and quick to start, since these JVMs are killed often. */
  private static final List<String> JVM_OPTIONS =
      List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");

  private static final int CALLERS = 2;

  final JobQueue queue = new JobQueue();
  private final List<RestartableProcess> callers = new ArrayList<>();
  private final ChaosSettings settings;
  private final Protection protection;
  private final @Nullable RedisDeployment redis;
  private final ProviderServer providers;
  private final @Nullable BookingReceiver receiver;
  private @Nullable GatewayGroup gateways;

  SystemUnderTest(ChaosSettings settings, Protection protection, ProviderServer providers) {
    this.providers = providers;
    this.receiver =
        protection == Protection.GATEWAY && settings.finishesInBackground()
            ? new BookingReceiver()
            : null;
    this.settings = settings;
    this.protection = protection;
    boolean needsRedis =
        protection == Protection.LOCK
            || (protection == Protection.GATEWAY && settings.topology() != StoreTopology.EMBEDDED);
    this.redis = needsRedis ? new RedisDeployment(settings) : null;
  }

  void start(TempFolder folder, FleetAlarms alarms) {
    String prefix = EnumNames.snakeCase(protection) + "/";
    List<String> options = new ArrayList<>(JVM_OPTIONS);
    // A killed JVM cannot delete the native libraries that it unpacked.
    options.add("-Djava.io.tmpdir=" + folder.path());
    if (redis != null) {
      redis.start(folder, prefix);
    }
    List<Integer> ports = List.of(providers.port());
    if (protection == Protection.GATEWAY) {
      String url = redis == null ? null : redis.url();
      gateways =
          new GatewayGroup(
              settings, folder, url, providers.port(), receiver, List.copyOf(options), alarms);
      ports = gateways.ports();
    }
    List<String> args = new ArrayList<>();
    args.add(String.valueOf(queue.port()));
    args.add(ports.stream().map(String::valueOf).collect(Collectors.joining(",")));
    if (protection == Protection.LOCK) {
      args.addAll(List.of(settings.topology().name(), requireNonNull(redis).url()));
    }
    // Only the queue retries, so that every try is seen.
    options.add("-Dsun.net.http.retryPost=false");
    options.add("-Dhttp.maxConnections=" + CallerProcess.WORKERS);
    for (int i = 0; i < CALLERS; i++) {
      Path log = folder.resolve(prefix + "caller-" + i + "/caller.log");
      callers.add(
          new RestartableProcess(
              () -> ChildProcess.java(options, CallerProcess.class.getName(), args, log),
              CallerProcess.READY));
    }
    if (gateways != null) {
      gateways.awaitClaims();
    }
    callers.forEach(RestartableProcess::awaitReady);
  }

  /** A control has none. */
  GatewayGroup gateways() {
    return requireNonNull(gateways);
  }

  /** Only gateways that finish in the background have one. */
  Optional<BookingReceiver> receiver() {
    return Optional.ofNullable(receiver);
  }

  /** In a control, the callers do the gateway's work and so take its faults. */
  Optional<SystemFault> adapt(SystemFault fault) {
    if (protection == Protection.GATEWAY) {
      return Optional.of(fault);
    }
    return switch (fault) {
      case GATEWAY_KILLED -> Optional.of(SystemFault.CALLER_KILLED);
      case GATEWAY_PAUSED -> Optional.of(SystemFault.CALLER_PAUSED);
      case RECEIVER_DOWN -> Optional.empty();
      default ->
          Optional.of(fault)
              .filter(any -> redis != null || any.component() != SystemFault.Component.STORE);
    };
  }

  /** Returns once what was broken runs again. */
  void inject(SystemFault fault, int target) {
    Runnable sleep = () -> Sleep.millis(settings.pauseMillis());
    switch (fault) {
      case GATEWAY_KILLED -> gateways().restart(target);
      case GATEWAY_PAUSED -> gateways().pauseDuring(target, sleep);
      case CALLER_KILLED -> pick(callers, target).restart();
      case CALLER_PAUSED -> pick(callers, target).pauseDuring(sleep);
      case STORE_CONNECTIONS_CUT -> requireNonNull(redis).cutConnections();
      case STORE_CONNECTIONS_SILENT -> requireNonNull(redis).silenceConnections();
      case REDIS_RESTARTED -> requireNonNull(redis).restart(target);
      case REDIS_PAUSED -> requireNonNull(redis).pause(target);
      case FAILOVER -> requireNonNull(redis).failOver(target, false);
      case STALE_FAILOVER -> requireNonNull(redis).failOver(target, true);
      case PROVIDER_UNREACHABLE -> providers.unreachableDuring(sleep);
      case PROVIDER_THROTTLING -> providers.throttleDuring(sleep);
      case RECEIVER_DOWN -> requireNonNull(receiver).downDuring(sleep);
    }
  }

  @Override
  public void close() {
    callers.forEach(RestartableProcess::close);
    if (gateways != null) {
      gateways.close();
    }
    queue.close();
    receiver().ifPresent(BookingReceiver::close);
    if (redis != null) {
      redis.close();
    }
  }

  private static RestartableProcess pick(List<RestartableProcess> services, int target) {
    return services.get(target % services.size());
  }
}

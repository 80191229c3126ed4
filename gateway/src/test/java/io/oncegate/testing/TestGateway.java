package io.oncegate.testing;

import static org.awaitility.Awaitility.await;

import io.oncegate.app.Backends;
import io.oncegate.app.Gateway;
import io.oncegate.state.StateFolder;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** The whole gateway in this JVM, built from YAML as a user would write it. */
public final class TestGateway implements RunningGateway {
  private final GatewayFolder folder;
  private final Gateway gateway;
  private boolean closed;

  /** Listeners default to ephemeral ports, and the store to an embedded one. */
  public static TestGateway start(String yaml) {
    var folder = new GatewayFolder(yaml);
    try {
      return new TestGateway(
          folder,
          Gateway.start(
              () -> Backends.configLoader().load(folder.configFile(), Map.of()),
              StateFolder.at(folder.stateFolder()),
              Set.of()));
    } catch (Exception e) {
      folder.close();
      throw new IllegalStateException("the gateway did not start: " + e.getMessage(), e);
    }
  }

  private TestGateway(GatewayFolder folder, Gateway gateway) {
    this.folder = folder;
    this.gateway = gateway;
  }

  @Override
  public InetSocketAddress proxyAddress() {
    return gateway.proxyAddress();
  }

  /** The upstream's own port. */
  public InetSocketAddress proxyAddress(String upstream) {
    return gateway.proxyAddress(upstream);
  }

  @Override
  public InetSocketAddress adminAddress() {
    return gateway.adminAddress();
  }

  @Override
  public Path stateFolder() {
    return folder.stateFolder();
  }

  /** Waits until no exchange, waiter or reserved memory is left. */
  public void awaitIdle() {
    await("an idle gateway").until(gateway::isIdle);
  }

  /** Drains, stops, and deletes the embedded store. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      gateway.close();
      folder.close();
    }
  }

  /** Leaves its attempts unrecorded, as a kill would. */
  public void stopWithoutDraining() {
    gateway.close(Duration.ZERO);
  }

  /** Replaces the file, which the next reload reads. */
  public void rewrite(String yaml) {
    folder.write(yaml);
  }

  /** Replaces the file, and asks the admin API to reload it. */
  public Message reload(String yaml, boolean force) {
    folder.write(yaml);
    return adminPost("/api/reload", Map.of("force", force));
  }
}

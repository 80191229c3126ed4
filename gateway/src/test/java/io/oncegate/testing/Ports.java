package io.oncegate.testing;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports for servers that start later, or that stop and come back on the same port. */
public final class Ports {
  // Below the ephemeral range, from which the kernel could give an idle port to any socket,
  // and above the range of the load tests, which run at the same time.
  private static final int FIRST = 22_000;
  private static final int LAST = 32_000;
  private static final int TRIES = 1000;

  /** Holding the UDP port of the same number keeps this and every other test JVM off a TCP port. */
  private static final List<DatagramSocket> RESERVATIONS = new ArrayList<>();

  private Ports() {}

  /** A port that is free now, and that no other test is given while this JVM runs. */
  public static synchronized int free() {
    for (int i = 0; i < TRIES; i++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, LAST);
      if (reserve(address(port))) {
        return port;
      }
    }
    throw new IllegalStateException("No free port between " + FIRST + " and " + LAST);
  }

  public static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  private static boolean reserve(InetSocketAddress address) {
    try (var probe = new ServerSocket()) {
      RESERVATIONS.add(new DatagramSocket(address));
      probe.bind(address);
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}

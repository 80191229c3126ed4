package io.oncegate.loadtest.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on loopback. */
public final class Ports {
  public static final String HOST = "127.0.0.1";

  // Below the ephemeral range, or an outgoing connection could take the port of a killed process.
  // The gateway's tests, which may run at the same time, take the ports from LAST on.
  private static final int FIRST = 12_000;
  private static final int LAST = 22_000;
  private static final int TRIES = 1000;
  private static final int CONNECT_MILLIS = 1000;
  private static final Set<Integer> GIVEN = new HashSet<>();

  private Ports() {}

  /** A port that is free now, and that this JVM hands out only once. */
  public static synchronized int free() {
    for (int i = 0; i < TRIES; i++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, LAST);
      if (GIVEN.add(port) && canBind(port)) {
        return port;
      }
    }
    throw new IllegalStateException("No free port between " + FIRST + " and " + LAST);
  }

  public static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  public static boolean isOpen(int port) {
    try (Socket socket = new Socket()) {
      socket.connect(address(port), CONNECT_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean canBind(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(address(port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}

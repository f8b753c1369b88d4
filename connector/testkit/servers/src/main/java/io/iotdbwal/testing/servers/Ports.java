package io.iotdbwal.testing.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out loopback ports. */
public final class Ports {
  public static final String HOST = "127.0.0.1";

  // Below the ephemeral range, where no outgoing connection can take a port while its server is
  // down for a restart.
  private static final int FIRST = 12_000;
  private static final int COUNT = 20_000;

  private static int next = ThreadLocalRandom.current().nextInt(COUNT);

  private Ports() {}

  public static synchronized int free() {
    for (int tried = 0; tried < COUNT; tried++) {
      next = (next + 1) % COUNT;
      if (canBind(FIRST + next)) {
        return FIRST + next;
      }
    }
    throw new SandboxException("No free port on " + HOST);
  }

  public static boolean isListening(int port) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1000);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean canBind(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}

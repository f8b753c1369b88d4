package io.iotdbwal.testing.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No process outlives its sandbox, however that ends. */
class TetherTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path dir;

  /** Listens on a port until it is ended. */
  public static final class Server {
    public static void main(String[] args) throws Exception {
      Runtime.getRuntime().addShutdownHook(new Thread(Server::stopSlowly));
      try (ServerSocket socket =
          new ServerSocket(Integer.parseInt(args[0]), 50, InetAddress.getLoopbackAddress())) {
        while (true) {
          socket.accept().close();
        }
      }
    }

    private static void stopSlowly() {
      Wait.pause(Duration.ofMillis(200));
      System.out.println("stopped cleanly");
    }
  }

  /** Starts a server in a sandbox of its own, and waits for it. */
  public static final class Parent {
    public static void main(String[] args) {
      Sandbox inner = new Sandbox(Path.of("inner"), Tuning.QUICK_START);
      start(inner, Server.class, Integer.parseInt(args[0])).awaitExit();
    }
  }

  @Test
  void serverEndsWhenItsParentIsKilled() {
    try (Sandbox sandbox = new Sandbox(dir, Tuning.QUICK_START)) {
      int port = Ports.free();
      start(sandbox, Parent.class, port).kill();
      Wait.until("the orphan to end", () -> !Ports.isListening(port));
    }
  }

  @Test
  void stopLetsShutdownHooksFinishAndKillDoesNot() {
    try (Sandbox sandbox = new Sandbox(dir, Tuning.QUICK_START)) {
      JavaProcess stopped = start(sandbox, Server.class, Ports.free());
      JavaProcess killed = start(sandbox, Server.class, Ports.free());
      stopped.stop();
      killed.kill();
      assertThat(stopped.log()).contains("stopped cleanly");
      assertThat(killed.log()).doesNotContain("stopped cleanly");
    }
  }

  @Test
  void closeEndsProcessesForGood() {
    Sandbox sandbox = new Sandbox(dir, Tuning.QUICK_START);
    JavaProcess server = start(sandbox, Server.class, Ports.free());
    sandbox.close();
    assertThat(server.isRunning()).isFalse();
    assertThatThrownBy(() -> server.start(List.of(), CLASS_PATH, "Any"))
        .hasMessageContaining("closed");
  }

  @Test
  void failedStartQuotesTheLog() {
    try (Sandbox sandbox = new Sandbox(dir, Tuning.QUICK_START)) {
      JavaProcess server = sandbox.process("server");
      server.start(List.of(), CLASS_PATH, Server.class.getName(), "no port");
      assertThatThrownBy(() -> server.await("to listen", () -> false))
          .hasMessageContainingAll("ended with status 1", "NumberFormatException");
    }
  }

  private static JavaProcess start(Sandbox sandbox, Class<?> main, int port) {
    JavaProcess process = sandbox.process("server");
    process.start(List.of(), CLASS_PATH, main.getName(), String.valueOf(port));
    process.await("to listen", () -> Ports.isListening(port));
    return process;
  }
}

package io.iotdbwal.testing.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The sandbox of a command. It is closed when the JVM exits. A temporary folder is then deleted,
 * unless the command has failed.
 */
public final class CommandSandbox {
  private final String command;
  private final Sandbox sandbox;
  private final boolean temporary;
  private volatile boolean failed;
  private volatile boolean exiting;

  private CommandSandbox(String command, Sandbox sandbox, boolean temporary) {
    this.command = command;
    this.sandbox = sandbox;
    this.temporary = temporary;
  }

  /** Opens a sandbox in {@code keptDir}, or in a temporary folder if that is null. */
  public static CommandSandbox open(String command, @Nullable Path keptDir, Tuning tuning)
      throws IOException {
    Path dir = keptDir == null ? Files.createTempDirectory("iotdb-wal-" + command + "-") : keptDir;
    CommandSandbox opened = new CommandSandbox(command, new Sandbox(dir, tuning), keptDir == null);
    Runtime.getRuntime().addShutdownHook(new Thread(opened::cleanUp));
    return opened;
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  /** True after Ctrl-C. It kills the servers in the middle of a step, which is not a failure. */
  public boolean isExiting() {
    return exiting;
  }

  public void markFailed() {
    failed = true;
  }

  public boolean hasFailed() {
    return failed;
  }

  private void cleanUp() {
    exiting = true;
    System.err.printf("%niotdb-wal %s: stopping the servers%n", command);
    sandbox.close();
    if (temporary && !failed) {
      SandboxFiles.deleteTree(sandbox.dir());
    }
  }
}

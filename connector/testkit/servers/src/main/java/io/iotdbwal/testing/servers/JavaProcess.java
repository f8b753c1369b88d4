package io.iotdbwal.testing.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A JVM that can be started, stopped and killed again and again. All runs share one log. */
public final class JavaProcess {
  private final String name;
  private final Path dir;
  private final Path tetherDir;
  private final Tuning tuning;
  private @Nullable Process process;
  private boolean retired;

  JavaProcess(String name, Path dir, Path tetherDir, Tuning tuning) {
    this.name = name;
    this.dir = dir;
    this.tetherDir = tetherDir;
    this.tuning = tuning;
  }

  /** Starts the JVM and returns at once. */
  public synchronized void start(
      List<String> jvmOptions, String classPath, String mainClass, String... args) {
    if (retired || isRunning()) {
      throw new SandboxException(name + (retired ? "'s sandbox is closed" : " is running already"));
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(tuning.jvmOptions());
    command.addAll(List.of("-XX:-UsePerfData", "-XX:+ExitOnOutOfMemoryError"));
    // Native libraries that a killed server has unpacked go away with the sandbox's folder.
    command.add("-Djava.io.tmpdir=" + SandboxFiles.createDirectories(dir.resolve("tmp")));
    command.add("-Dfile.encoding=UTF-8");
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", tetherDir + File.pathSeparator + classPath));
    command.addAll(List.of(Tether.class.getName(), mainClass));
    command.addAll(List.of(args));
    try {
      process =
          new ProcessBuilder(command)
              .directory(dir.toFile())
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()))
              .start();
    } catch (IOException e) {
      throw new SandboxException("Cannot start " + name, e);
    }
  }

  /** Sends SIGTERM and waits for the end. */
  public void stop() {
    if (isRunning()) {
      // Process.destroy would also close standard input, at which the tether halts the JVM.
      handle().destroy();
      awaitExit();
    }
  }

  /** Sends SIGKILL and waits for the end. */
  public void kill() {
    if (isRunning()) {
      handle().destroyForcibly();
      awaitExit();
    }
  }

  /** Waits for the process to end, and gives its exit status. */
  public int awaitExit() {
    Process running = started();
    try {
      if (!running.waitFor(Wait.TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
        throw failure("did not end");
      }
      return running.exitValue();
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }

  /** Waits on a condition, and fails at once, quoting the log, if the process ends first. */
  public void await(String what, BooleanSupplier condition) {
    Wait.until(
        name + " " + what + " (see " + logFile() + ")",
        () -> {
          requireRunning();
          return condition.getAsBoolean();
        });
  }

  public void requireRunning() {
    if (!isRunning()) {
      throw failure("ended with status " + started().exitValue());
    }
  }

  public synchronized boolean isRunning() {
    return process != null && process.isAlive();
  }

  /** The latest run, for its id and CPU time. */
  public ProcessHandle handle() {
    return started().toHandle();
  }

  /** The working directory. */
  public Path dir() {
    return dir;
  }

  public Path logFile() {
    return dir.resolve(name + ".log");
  }

  /** All that every run has printed so far. */
  public String log() {
    return Files.exists(logFile()) ? SandboxFiles.read(logFile()) : "";
  }

  /** Kills the process and refuses further starts, which may race with a shutdown hook. */
  void retire() {
    synchronized (this) {
      retired = true;
    }
    kill();
  }

  SandboxException failure(String what) {
    return SandboxException.quoting(name + " " + what, logFile(), log());
  }

  private synchronized Process started() {
    if (process == null) {
      throw new SandboxException(name + " was never started");
    }
    return process;
  }
}

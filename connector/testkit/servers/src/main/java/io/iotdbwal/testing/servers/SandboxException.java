package io.iotdbwal.testing.servers;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server did not start, refused a request, or did not reach a state in time. */
public final class SandboxException extends RuntimeException {
  private static final int LOG_TAIL_LINES = 25;

  public SandboxException(String message) {
    super(message);
  }

  public SandboxException(String message, @Nullable Throwable cause) {
    super(cause == null ? message : message + ": " + cause.getMessage(), cause);
  }

  /** A failure with the end of a server's log. */
  static SandboxException quoting(String what, Path logFile, String log) {
    List<String> lines = log.lines().toList();
    List<String> tail = lines.subList(Math.max(0, lines.size() - LOG_TAIL_LINES), lines.size());
    return new SandboxException(what + ". The end of " + logFile + ":\n" + String.join("\n", tail));
  }
}

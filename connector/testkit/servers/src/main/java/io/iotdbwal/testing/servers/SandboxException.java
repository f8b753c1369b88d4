package io.iotdbwal.testing.servers;

import org.jspecify.annotations.Nullable;

/** A server did not start, refused a request, or did not reach a state in time. */
public final class SandboxException extends RuntimeException {
  public SandboxException(String message) {
    super(message);
  }

  public SandboxException(String message, @Nullable Throwable cause) {
    super(cause == null ? message : message + ": " + cause.getMessage(), cause);
  }
}

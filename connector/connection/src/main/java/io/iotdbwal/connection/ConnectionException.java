package io.iotdbwal.connection;

import org.jspecify.annotations.Nullable;

/** IoTDB gave no whole answer. The message names the cause and, where there is one, the remedy. */
public final class ConnectionException extends RuntimeException {
  /** What went wrong, as far as it decides what to do next. */
  public enum Kind {
    /** No node answers, or the connection broke. This can pass by itself. */
    UNREACHABLE,
    /** A wrong password, another cluster, a missing privilege or a bad certificate. */
    REFUSED,
    /** One query failed or was cut off. The connection can still be used. */
    QUERY_FAILED
  }

  private final Kind kind;

  public ConnectionException(Kind kind, String message) {
    this(kind, message, null);
  }

  public ConnectionException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}

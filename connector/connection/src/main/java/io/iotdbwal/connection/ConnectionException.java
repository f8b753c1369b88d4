package io.iotdbwal.connection;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * IoTDB gave no whole answer. The message is one line, which names the cause and, where there is
 * one, the remedy.
 */
public final class ConnectionException extends RuntimeException {
  private static final Pattern LINE_BREAKS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]+");

  /** What went wrong, as far as it decides what to do next. */
  public enum Kind {
    /** No node answers, or the connection broke. This can pass by itself. */
    UNREACHABLE,
    /** A wrong password, another cluster, a missing privilege or a bad certificate. */
    REFUSED,
    /** One query failed or was cut off. The connection can still be used. */
    QUERY_FAILED
  }

  /** The setting to look at after a refusal. */
  public enum Setting {
    NODES,
    USER,
    PASSWORD,
    TRUST_STORE
  }

  private final Kind kind;
  private final Setting setting;
  private final String problem;
  private final @Nullable String remedy;

  public ConnectionException(Kind kind, String message) {
    this(kind, message, null);
  }

  public ConnectionException(Kind kind, String message, @Nullable Throwable cause) {
    this(kind, Setting.NODES, message, null, cause);
  }

  private ConnectionException(
      Kind kind,
      Setting setting,
      String problem,
      @Nullable String remedy,
      @Nullable Throwable cause) {
    super(cause);
    this.kind = kind;
    this.setting = setting;
    this.problem = oneLine(problem);
    this.remedy = remedy == null ? null : oneLine(remedy);
  }

  public static ConnectionException refused(Setting setting, String problem, String remedy) {
    return new ConnectionException(Kind.REFUSED, setting, problem, remedy, null);
  }

  /** Names and IoTDB's own words must not pass for a further line of a log. */
  private static String oneLine(String text) {
    return LINE_BREAKS.matcher(text).replaceAll(" ").replaceFirst("[.!]$", "");
  }

  public Kind kind() {
    return kind;
  }

  public Setting setting() {
    return setting;
  }

  public String problem() {
    return problem;
  }

  public @Nullable String remedy() {
    return remedy;
  }

  @Override
  public String getMessage() {
    return remedy == null ? problem : problem + ". " + remedy;
  }
}

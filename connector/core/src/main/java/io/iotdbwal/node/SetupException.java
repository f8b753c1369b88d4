package io.iotdbwal.node;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A problem with the settings, folders or permissions that an operator has to fix. The message is
 * written for that operator: the problem, then the remedy.
 */
public final class SetupException extends RuntimeException {
  private final String problem;
  private final @Nullable String remedy;
  private final boolean fitsNewNode;

  /** For a problem that needs no remedy spelled out. */
  public SetupException(String problem) {
    this(problem, null, null);
  }

  public SetupException(String problem, String remedy) {
    this(problem, remedy, null);
  }

  /** Neither text ends in a full stop. */
  public SetupException(String problem, @Nullable String remedy, @Nullable Throwable cause) {
    this(problem, remedy, cause, false);
  }

  private SetupException(
      String problem, @Nullable String remedy, @Nullable Throwable cause, boolean fitsNewNode) {
    super(remedy == null ? problem : problem + ". " + remedy, cause);
    this.problem = problem;
    this.remedy = remedy;
    this.fitsNewNode = fitsNewNode;
  }

  /** For a problem that correct settings have too, until their DataNode has started once. */
  static SetupException ofNewNode(String problem, @Nullable String remedy) {
    return new SetupException(problem, remedy, null, true);
  }

  /** The set-up problem that a failure is, or that directly caused it. */
  public static Optional<SetupException> in(Throwable failure) {
    if (failure instanceof SetupException setup) {
      return Optional.of(setup);
    }
    return failure.getCause() instanceof SetupException setup
        ? Optional.of(setup)
        : Optional.empty();
  }

  /** Whether the first start of a DataNode could end this problem. */
  public boolean fitsNewNode() {
    return fitsNewNode;
  }

  public String problem() {
    return problem;
  }

  public Optional<String> remedy() {
    return Optional.ofNullable(remedy);
  }
}

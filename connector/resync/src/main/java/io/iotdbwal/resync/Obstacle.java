package io.iotdbwal.resync;

import io.iotdbwal.io.Text;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Why some work cannot go on, and when to try it again. */
final class Obstacle {
  private static final long FIRST_DELAY_MILLIS = 20;
  private static final long MAX_BRIEF_DELAY_MILLIS = 1000;
  private static final long MAX_DELAY_MILLIS = 5000;

  /** A state that should pass in a moment is told only once it has lasted this long. */
  private static final long PATIENCE_MILLIS = 30_000;

  /** A try can read much before it fails, so the pause is at least this many times as long. */
  private static final long DELAY_FACTOR = 10;

  /** Our own messages quote users' text, but those of the JDK and of the TsFile library do not. */
  private static final Pattern LINE_BREAKS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private @Nullable String reason;
  private @Nullable String told;
  private long since;
  private long delay;
  private long retryAt = Long.MIN_VALUE;

  /** Notes a try that began and failed at these times. Returns whether that is news to tell. */
  boolean note(IOException error, long began, long now) {
    boolean brief = error instanceof NotReadyException state && state.isBrief();
    since = reason == null ? began : since;
    delay = reason == null ? FIRST_DELAY_MILLIS : 2 * delay;
    delay = Math.min(delay, brief ? MAX_BRIEF_DELAY_MILLIS : MAX_DELAY_MILLIS);
    retryAt = now + (brief ? delay : Math.max(delay, DELAY_FACTOR * (now - began)));
    String message =
        error instanceof FileSystemException
            ? Text.describe(error)
            : String.valueOf(error.getMessage());
    reason = LINE_BREAKS.matcher(message).replaceAll(" ");
    boolean news = brief ? told == null && now - since >= PATIENCE_MILLIS : !reason.equals(told);
    told = news ? reason : told;
    return news;
  }

  void clear() {
    reason = null;
    told = null;
    retryAt = Long.MIN_VALUE;
  }

  long retryAt() {
    return retryAt;
  }

  /** Null unless the obstacle was worth telling. */
  @Nullable String told() {
    return told;
  }

  /** The monotonic time of the first failure, or Long.MAX_VALUE if there is no obstacle. */
  long since() {
    return reason == null ? Long.MAX_VALUE : since;
  }

  /** Tells of an obstacle to a job, which {@link #note} has found to be news. */
  void tell(Notifier notifier, Job job, Progress progress, IOException error) {
    if (error instanceof NotReadyException) {
      notifier.waiting(job, progress, String.valueOf(told));
    } else {
      notifier.stopped(job, progress, String.valueOf(told));
    }
  }
}

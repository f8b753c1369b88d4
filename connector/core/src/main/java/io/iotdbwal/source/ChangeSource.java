package io.iotdbwal.source;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One region's changes, in order. It never blocks, and belongs to one thread. */
public interface ChangeSource extends Closeable {
  /** The next event, or null if there is none now. */
  @Nullable SourceEvent next();

  /** Where to resume. Valid at the start, and after {@link #next} has returned null. */
  Checkpoint checkpoint();

  /**
   * The first of a table's tags, as far as they are proven for a delete that was just given out.
   *
   * @param searchIndex that of the delete, or Long.MAX_VALUE if a resync has sent it
   * @param lastLogged the table's tags when the log last showed them, if it has had no drop since
   */
  default List<String> provenTags(String table, long searchIndex, List<String> lastLogged) {
    return List.of();
  }

  /** When the file of the changes that were just given out was written. */
  default Written written(long version) {
    return Written.UNKNOWN;
  }

  /** Stores what must be stored before the events so far may reach Kafka. */
  default void beforeSending() {}

  /** Whether something waits for a later offset than {@link #stored} gave. Any thread may ask. */
  default boolean awaitsStoredOffset() {
    return false;
  }

  /** Takes an offset that Connect has stored. Any thread may call this. */
  default void stored(Checkpoint offset) {}

  /**
   * The lowest epoch whose file numbers still mean the same files, or Long.MAX_VALUE if that holds
   * only of the current one. Any thread may ask.
   */
  default long continuousSince() {
    return Long.MAX_VALUE;
  }

  /** The monotonic time at which to ask again even if no file changes, or Long.MAX_VALUE. */
  long dueAt();

  /** Does the routine checks that are due. If they find nothing, {@link #dueAt} moves on. */
  default void checkWhileIdle() {}

  Status status();

  /**
   * A monotonic time such that every change that IoTDB's files had by then has been given out, or
   * null if none is known now. Valid after {@link #next} has returned null.
   */
  default @Nullable Long completeAt() {
    return null;
  }

  /**
   * Whether IoTDB has removed the region, and no event will follow unless its folder comes back.
   * Valid after {@link #next} has returned null.
   */
  default boolean hasEnded() {
    return checkpoint().isRemoved();
  }

  /** Whether this holds so much memory that it should be drained before another region is read. */
  default boolean isLoaded() {
    return false;
  }

  /** Hands buffers back for other regions to use. Reading can continue afterwards. */
  default void park() {}

  @Override
  default void close() throws IOException {}

  /**
   * How reading is going.
   *
   * @param obstacle why reading cannot continue although something is left, or null
   * @param retriesInARow the failed attempts since the position last moved
   */
  record Status(@Nullable String obstacle, long retries, int retriesInARow, Backlog.Probe backlog) {
    public static final Status IDLE = new Status(null, 0, 0, () -> Backlog.NONE);
  }
}

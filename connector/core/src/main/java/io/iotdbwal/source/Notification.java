package io.iotdbwal.source;

import io.iotdbwal.change.TimeRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * News of one resync, or of one that the settings leave out.
 *
 * @param id the same in all notifications of one resync
 * @param range spans all that the resync sends, or null while that is unknown or nothing
 * @param repairedGaps the ids of the gaps that are now repaired
 * @param partlyRepairedGaps the ids of gaps whose rows were sent, but whose deletes may be lost
 * @param sentAt milliseconds since 1970
 */
public record Notification(
    String id,
    Type type,
    ResyncReason reason,
    List<Cause> causes,
    @Nullable TimeRange range,
    long rows,
    Clear clear,
    List<String> repairedGaps,
    List<String> partlyRepairedGaps,
    String message,
    long sentAt) {

  /** Debezium's words for the stages of a snapshot. */
  public enum Type {
    STARTED,
    IN_PROGRESS,
    COMPLETED,
    ABORTED,
    SKIPPED
  }

  /** What calls for a resync. */
  public enum Cause {
    /** The files hold data from before the log that is read. */
    HISTORY,
    GAP,
    UNPROVEN_FILES,
    /** IoTDB was restarted, and may have flushed rows that it never logged. */
    CRASH,
    UNLOGGED_DELETE,
    LOAD,
    REQUEST,
    REGION_REMOVED,
    /** This node has become the region's owner. */
    HANDOVER
  }

  /** Which deletes go before the rows. */
  public enum Clear {
    NONE,
    /** Those that the deletion files prove. */
    PROVEN_DELETES,
    /** The whole range, of the devices that the filters accept and that IoTDB still has. */
    KNOWN_DEVICES,
    WHOLE_RANGE
  }
}

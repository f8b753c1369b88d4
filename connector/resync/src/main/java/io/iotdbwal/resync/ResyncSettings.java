package io.iotdbwal.resync;

import io.iotdbwal.source.ResyncReason;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What resyncs may do.
 *
 * @param hasOwners whether a region can pass from one node to another
 * @param whyNoResync the setting that rules out every resync, or null
 * @param whyNoClear the setting that rules out deletes before the rows, or null
 * @param skipsExistingLog whether a first start leaves out the log that exists
 * @param bytesPerSecond how fast one task may read TsFiles, or 0 for no limit
 * @param scanMillis how often the data folders are listed
 */
public record ResyncSettings(
    Mode mode,
    List<Path> dataDirs,
    boolean clearsAlways,
    boolean hasOwners,
    @Nullable String whyNoResync,
    @Nullable String whyNoClear,
    boolean skipsExistingLog,
    long pauseMillis,
    long bytesPerSecond,
    long scanMillis,
    Filters filters) {

  /** The values of {@code snapshot.mode}. */
  public enum Mode {
    NO_DATA,
    INITIAL,
    WHEN_NEEDED
  }

  /**
   * What the configuration publishes.
   *
   * @param tables takes {@code <database>.<table>}
   * @param devices takes a path of the tree model. Null if all are published
   */
  public record Filters(
      Predicate<String> tables,
      @Nullable Predicate<String> devices,
      boolean inserts,
      boolean deletes) {}

  /** Whether a connector's very first start sends the existing data. */
  public boolean sendsHistory() {
    return mode != Mode.NO_DATA && whyNoResync == null;
  }

  /** Whether resyncs start by themselves after the first start. */
  public boolean repairs() {
    return mode == Mode.WHEN_NEEDED && whyNoResync == null;
  }

  boolean allows(ResyncReason reason) {
    return switch (reason) {
      case INITIAL -> sendsHistory();
      case REPAIR, LOAD -> repairs();
      case REQUEST -> whyNoResync == null;
      case DROP -> filters.deletes();
    };
  }
}

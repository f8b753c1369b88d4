package io.iotdbwal.replay;

import io.iotdbwal.node.WalFileName;
import io.iotdbwal.source.Checkpoint;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * One life of a region's folder, as it is now.
 *
 * @param released files that the slot let go at its limit, by version id
 * @param end null while IoTDB can still add files
 */
public record Listing(
    long generation,
    NavigableMap<Long, WalFile> files,
    NavigableMap<Long, EvictedFile> released,
    @Nullable Removal end) {
  static final Listing NONE =
      new Listing(
          Checkpoint.UNKNOWN,
          Collections.emptyNavigableMap(),
          Collections.emptyNavigableMap(),
          null);

  /** The slot's note on a file. {@code entries} is null if its footer could not be read. */
  public record EvictedFile(WalFileName name, Path origin, @Nullable Long entries) {}

  /**
   * How a life ended.
   *
   * @param lastVersion the highest version id that was ever seen, or -1
   * @param stamp tells this removal from another, and is never 0
   * @param nextGeneration the life that followed, or {@link Checkpoint#UNKNOWN}
   */
  public record Removal(
      RemovalEvidence witness, long lastVersion, long stamp, long nextGeneration) {}

  /** How closely the folder was watched when it went. */
  public enum RemovalEvidence {
    /** Every file that it had was seen. */
    WATCHED,
    /** It was listed moments before. */
    RECENT,
    NONE
  }

  /** The name of the first file behind a version id, whether still there or only noted. */
  @Nullable WalFileName after(long version) {
    Map.Entry<Long, WalFile> file = files.higherEntry(version);
    Map.Entry<Long, EvictedFile> note = released.higherEntry(version);
    if (note != null && (file == null || note.getKey() < file.getKey())) {
      return note.getValue().name();
    }
    return file == null ? null : file.getValue().name();
  }

  /** The upper bound of a file's search indexes, which its direct successor's name gives. */
  @Nullable Long indexThrough(long version) {
    WalFileName next = after(version);
    return next != null && next.version() == version + 1 ? next.startIndex() : null;
  }

  boolean isEmpty() {
    return files.isEmpty() && released.isEmpty();
  }
}

package io.iotdbwal.replay;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FolderId;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.SourceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The files of one generation of a region.
 *
 * @param folder the identity of the folder that IoTDB wrote them in, if known
 * @param evicted the files that the slot evicted, by version id
 * @param removal null while IoTDB can still add files
 * @param fromSlot whether the slot is on
 */
public record Listing(
    long generation,
    @Nullable FolderId folder,
    NavigableMap<Long, WalFile> files,
    NavigableMap<Long, EvictedFile> evicted,
    @Nullable Removal removal,
    boolean fromSlot,
    Unnoticed unnoticed) {
  static final Listing NONE =
      new Listing(
          Checkpoint.UNKNOWN,
          null,
          new TreeMap<>(),
          new TreeMap<>(),
          null,
          false,
          Unnoticed.NOTHING);

  /** A file of which the slot has only a note. */
  public record EvictedFile(WalFileName name, Path origin) {}

  /**
   * How a generation ended.
   *
   * @param lastVersion the highest version id that was ever seen, or -1
   * @param stamp tells this removal from another: one of the constants, or a wall time above them
   * @param nextGeneration the generation that followed, or {@link Checkpoint#UNKNOWN}
   */
  public record Removal(
      RemovalEvidence evidence, long lastVersion, long stamp, long nextGeneration) {
    /** The stamp of a removal that has no mark in the slot. */
    public static final long NO_STAMP = 1;

    /** The stamp of a generation's removal while its mark cannot be written. */
    public static final long UNMARKED = 2;

    /** The folder is gone, and nothing is stored about it. */
    static final Removal UNRECORDED =
        new Removal(RemovalEvidence.NONE, -1, NO_STAMP, Checkpoint.UNKNOWN);
  }

  /** What has happened to IoTDB's folder that the slot's keeper has not yet acted on. */
  public enum Unnoticed {
    NOTHING,
    /** The folder has none of this generation's files, as far as can be told. */
    REMOVAL,
    /** The folder holds a later generation, which the slot lacks. */
    RECREATION
  }

  /** How closely the folder was watched when it was removed. */
  public enum RemovalEvidence {
    /** Every file that it had was seen. */
    WATCHED,
    /** It was listed moments before. */
    RECENT,
    NONE;

    /** Longer than the longest pause between two listings, with default settings. */
    public static final long RECENT_MILLIS = 10_000;
  }

  /** IoTDB's own folder, of which no slot has anything. {@code folder} is null if it is gone. */
  public static Listing of(
      Disk disk, DataNode.@Nullable Folder folder, long generation, boolean fromSlot)
      throws IOException {
    NavigableMap<Long, WalFile> files = new TreeMap<>();
    if (folder != null) {
      folder.files().forEach((version, name) -> files.put(version, WalFile.inPlace(folder, name)));
    }
    return new Listing(
        generation,
        folder == null || files.isEmpty() ? null : disk.identify(folder.path()),
        files,
        new TreeMap<>(),
        folder == null ? Removal.UNRECORDED : null,
        fromSlot,
        Unnoticed.NOTHING);
  }

  /** The name of the first file after a version id, whether it is there or was evicted. */
  @Nullable WalFileName after(long version) {
    Map.Entry<Long, WalFile> file = files.higherEntry(version);
    Map.Entry<Long, EvictedFile> note = evicted.higherEntry(version);
    if (note != null && (file == null || note.getKey() < file.getKey())) {
      return note.getValue().name();
    }
    return file == null ? null : file.getValue().name();
  }

  /** A file with the bounds of its search indexes. Its direct successor's name has the upper. */
  SourceFile describe(WalFileName name, Path origin) {
    WalFileName next = after(name.version());
    Long through = next != null && next.version() == name.version() + 1 ? next.startIndex() : null;
    return new SourceFile(origin, name.version(), name.startIndex(), through);
  }

  boolean isEmpty() {
    return files.isEmpty() && evicted.isEmpty();
  }

  boolean isNewest(long version) {
    return after(version) == null;
  }

  /** Whether IoTDB may still write to this version. */
  boolean isLive(long version) {
    return removal == null && isNewest(version);
  }

  /** Whether there is neither this version nor a later one. */
  boolean endsBefore(long version) {
    return isNewest(version - 1);
  }

  Listing with(Removal known) {
    return new Listing(generation, folder, files, evicted, known, fromSlot, unnoticed);
  }

  /** What is left of the earlier folder, if this one has taken its place and its number. */
  Listing ofPredecessor() {
    Removal replaced = new Removal(RemovalEvidence.NONE, -1, Removal.NO_STAMP, generation);
    return new Listing(
        generation, null, new TreeMap<>(), new TreeMap<>(), replaced, fromSlot, Unnoticed.NOTHING);
  }
}

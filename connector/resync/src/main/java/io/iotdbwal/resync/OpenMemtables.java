package io.iotdbwal.resync;

import io.iotdbwal.format.CheckpointFile;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.QuietFolder;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a region's checkpoint file says of its memtables. */
final class OpenMemtables {
  /** A TsFile's path ends in its kind, database, region, partition and name. */
  private static final Pattern PATH =
      Pattern.compile("(.*/)?((?:un)?sequence)/[^/]+/\\d+/([^/]+/[^/]+)", Pattern.DOTALL);

  private final RegionContext region;
  private final CheckpointFile checkpoint;
  private final long liveVersion;
  private final long walWrittenNanos;
  private final Map<Long, DataFileName> files = new HashMap<>();
  private final Set<String> dataDirs = new TreeSet<>();

  private OpenMemtables(
      RegionContext region, CheckpointFile checkpoint, long liveVersion, long walWrittenNanos) {
    this.region = region;
    this.checkpoint = checkpoint;
    this.liveVersion = liveVersion;
    this.walWrittenNanos = walWrittenNanos;
    for (CheckpointFile.Memtable memtable : checkpoint.created().values()) {
      Matcher parts = PATH.matcher(memtable.tsFile());
      DataFileName name =
          parts.matches() ? DataFileName.parse(parts.group(2) + "/" + parts.group(3)) : null;
      if (name != null) {
        files.put(memtable.id(), name);
        dataDirs.add(Objects.requireNonNullElse(parts.group(1), ""));
      }
    }
  }

  /** With no checkpoint file, no memtable is known. */
  static OpenMemtables read(RegionContext region) throws IOException {
    Disk disk = region.disk();
    DataNode.Folder folder = region.task().node.list(disk, region.region());
    if (folder == null) {
      throw new NotReadyException("IoTDB has removed the region's WAL folder", /* brief= */ true);
    }
    Optional<String> newest =
        disk.list(folder.path()).stream()
            .filter(name -> CheckpointFile.versionOf(name) != null)
            .max(Comparator.comparing(CheckpointFile::versionOf));
    CheckpointFile checkpoint =
        newest.isEmpty()
            ? new CheckpointFile(-1, Map.of(), Set.of(), true)
            : Opened.read(disk, folder.path().resolve(newest.get()), CheckpointFile::read);
    if (!checkpoint.complete()) {
      throw new NotReadyException("IoTDB's checkpoint file is incomplete", /* brief= */ true);
    }
    Map.Entry<Long, WalFileName> live = folder.files().lastEntry();
    FileStamp written =
        live == null ? null : disk.stat(folder.path().resolve(live.getValue().toString()));
    return new OpenMemtables(
        region,
        checkpoint,
        live == null ? 0 : live.getKey(),
        written == null ? Long.MAX_VALUE : written.modifiedNanos());
  }

  /** True also of a memtable that is newer than the checkpoint. */
  boolean mayBeOpen(long id) {
    return !checkpoint.flushed().contains(id)
        && (checkpoint.created().containsKey(id) || id > checkpoint.highestId());
  }

  /**
   * Whether an entry of a WAL file may belong to an open memtable. IoTDB can use an id again after
   * a restart, so older files do not count.
   */
  boolean mayBeOpen(long id, long version) {
    return mayBeOpen(id) && version >= firstVersionOf(id);
  }

  /** Whether a memtable's rows can be in one of these files, and not yet in a sealed one. */
  boolean mayBeIn(long id, Set<DataFileName> unsealed) {
    DataFileName file = files.get(id);
    return file == null
        ? mayBeOpen(id) && !files.values().containsAll(unsealed)
        : unsealed.contains(file);
  }

  /** Null if the checkpoint does not name the memtable. */
  @Nullable DataFileName fileOf(long id) {
    return files.get(id);
  }

  /** The lowest WAL version that the checkpoint gives for an open memtable. */
  long firstVersion() {
    return checkpoint.created().values().stream()
        .filter(memtable -> mayBeOpen(memtable.id()))
        .mapToLong(CheckpointFile.Memtable::firstVersion)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /**
   * Checks that the configured data folders are all that IoTDB writes to, as far as that shows.
   *
   * @param written whether the region's log has shown a write
   */
  void requireAllDataDirs(boolean written) throws IOException {
    List<Path> configured = region.settings().dataDirs();
    if (dataDirs.size() > configured.size()) {
      throw new IOException(
          "IoTDB writes this region to %s, but iotdb.data.dirs has only %s"
              .formatted(Text.quote(dataDirs), Text.quote(configured)));
    }
    if ((written || !files.isEmpty()) && !region.folders().hasRegion()) {
      throw new IOException(
          "IoTDB has written to this region, but %s has no folder of it. Check iotdb.data.dirs"
              .formatted(Text.quote(configured)));
    }
  }

  /**
   * The open memtables of some unsealed files, by id.
   *
   * @param damagedThrough the highest WAL version of which entries may be unreadable
   * @throws NotReadyException unless all rows of those files can be read from the log
   */
  Map<Long, DataFileName> of(Map<DataFileName, Path> unsealed, long damagedThrough)
      throws IOException {
    Map<Long, DataFileName> open = new HashMap<>(files);
    open.values().retainAll(unsealed.keySet());
    Set<DataFileName> named = new HashSet<>(open.values());
    for (Map.Entry<DataFileName, Path> file : unsealed.entrySet()) {
      FileStamp stamp = region.disk().stat(file.getValue());
      if (stamp == null || !(named.contains(file.getKey()) ? isIdle(stamp) : isUnlogged(stamp))) {
        throw notSealed(file.getValue());
      }
    }
    for (Map.Entry<Long, DataFileName> each : open.entrySet()) {
      Path path = Objects.requireNonNull(unsealed.get(each.getValue()));
      if (!mayBeOpen(each.getKey())) {
        throw notSealed(path);
      }
      if (damagedThrough >= firstVersionOf(each.getKey())) {
        throw new NotReadyException(
            "the log of the open memtable of %s may not be whole. FLUSH in IoTDB ends the wait"
                .formatted(Text.quote(path)),
            /* brief= */ false);
      }
    }
    return open;
  }

  /** If a memtable is older than the checkpoint file, a snapshot may have raised its version. */
  private long firstVersionOf(long id) {
    CheckpointFile.Memtable memtable = checkpoint.created().get(id);
    if (memtable == null) {
      return liveVersion;
    }
    return id <= checkpoint.highestId() ? 0 : memtable.firstVersion();
  }

  /** A delete that meets a flush need not be logged, and reaches the files only after it. */
  private boolean isIdle(FileStamp file) {
    return file.length() == 0
        || region.task().isFinite()
        || QuietFolder.isSettled(file, region.task().replay.time());
  }

  /** In ASYNC mode the log lags. A file that is newer than all of it has no row in it yet. */
  private boolean isUnlogged(FileStamp file) {
    return file.length() == 0 && file.modifiedNanos() > walWrittenNanos;
  }

  private static NotReadyException notSealed(Path file) {
    return new NotReadyException(
        Text.quote(file) + " is being flushed, loaded or recovered", /* brief= */ true);
  }
}

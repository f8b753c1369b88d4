package io.iotdbwal.model.resync;

import io.iotdbwal.testing.FileName;
import io.iotdbwal.testing.WalWriter;
import io.iotdbwal.testing.Wire;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A region's WAL and checkpoint files. What is buffered reaches them at {@link #sync}. */
final class Wal {
  private final ServerFiles files;
  private final Path folder;
  private final NavigableMap<Long, LogFile> versions = new TreeMap<>();
  private final List<Runnable> buffer = new ArrayList<>();
  private final Set<Long> openMemtables = new HashSet<>();
  private final List<byte[]> entries = new ArrayList<>();
  private final Wire records = new Wire();
  private long checkpoint = -1;
  private int recordsWritten;
  private long lastIndex;

  private record LogFile(Path path, WalWriter writer, Set<Long> memtables) {}

  Wal(ServerFiles files, Path folder) {
    this.files = files;
    this.folder = folder;
    open(0);
    newCheckpoint();
  }

  /** The highest search index that is on disk. */
  long lastIndex() {
    return lastIndex;
  }

  long liveVersion() {
    return versions.lastKey();
  }

  Path file(long version) {
    return versions.get(version).path();
  }

  /** {@code written} runs once the entry is on disk. */
  void log(long memtable, long index, byte[] entry, Runnable written) {
    buffer.add(
        () -> {
          entries.add(entry);
          versions.lastEntry().getValue().memtables().add(memtable);
          lastIndex = Math.max(lastIndex, index);
          written.run();
        });
  }

  /** Runs once all that is buffered now is on disk. */
  void onceWritten(Runnable written) {
    buffer.add(written);
  }

  void noteMemtable(boolean flushed, long memtable, Path tsFile) {
    byte[] record = Formats.checkpointRecord(flushed, memtable, tsFile, liveVersion());
    buffer.add(
        () -> {
          records.raw(record);
          if (flushed) {
            openMemtables.remove(memtable);
          } else {
            openMemtables.add(memtable);
          }
        });
  }

  void sync() {
    buffer.forEach(Runnable::run);
    buffer.clear();
    LogFile live = versions.lastEntry().getValue();
    if (!entries.isEmpty()) {
      files.write(live.path(), live.writer().segment(entries.toArray(byte[][]::new)).live());
      entries.clear();
    }
    byte[] all = records.bytes();
    if (all.length > recordsWritten) {
      files.append(checkpointFile(), Arrays.copyOfRange(all, recordsWritten, all.length));
      recordsWritten = all.length;
    }
  }

  void roll() {
    sync();
    LogFile live = versions.lastEntry().getValue();
    files.write(live.path(), live.writer().sealed(live.memtables()));
    open(liveVersion() + 1);
  }

  /** Deletes the older files that no open memtable needs, also from the middle. */
  void cleanUp() {
    for (long version : List.copyOf(versions.headMap(liveVersion()).keySet())) {
      if (Collections.disjoint(versions.get(version).memtables(), openMemtables)) {
        delete(version);
      }
    }
  }

  void delete(long version) {
    files.delete(versions.remove(version).path());
  }

  /** As DROP DATABASE or a migration does. */
  void remove() {
    List.copyOf(versions.keySet()).forEach(this::delete);
    files.delete(checkpointFile());
    files.delete(folder);
  }

  /** As a migration to this node does. */
  void recreate() {
    lastIndex = 0;
    open(0);
    newCheckpoint();
  }

  void loseBuffer() {
    buffer.clear();
  }

  /** As after a start, when no memtable is open. */
  void newCheckpoint() {
    Path old = checkpointFile();
    checkpoint++;
    files.write(checkpointFile(), Formats.newCheckpoint(0));
    files.delete(old);
    openMemtables.clear();
  }

  private Path checkpointFile() {
    return folder.resolve("_" + checkpoint + ".checkpoint");
  }

  private void open(long version) {
    Path path = folder.resolve(new FileName(version, lastIndex, true).toString());
    LogFile file = new LogFile(path, new WalWriter(), new TreeSet<>());
    versions.put(version, file);
    files.write(path, file.writer().live());
  }
}

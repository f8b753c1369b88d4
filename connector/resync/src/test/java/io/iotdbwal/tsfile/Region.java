package io.iotdbwal.tsfile;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.Deletion;
import io.iotdbwal.testing.State;
import io.iotdbwal.testing.TsFileBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A region's sealed files and the log of its open memtables, and the ways to read them. */
final class Region {
  record Logged(long memtable, Change change) {}

  final String database;
  final List<SealedFile> files = new ArrayList<>();
  final Map<Long, DataFileName> open = new HashMap<>();
  final List<Logged> log = new ArrayList<>();
  Selection selection;
  final TagNames tagNames = (table, count) -> List.of();

  Region(String database) {
    this.database = database;
    this.selection = new Selection(!database.startsWith("root."), TimeRange.ALL, device -> true);
  }

  static DataFileName name(boolean sequence, long version) {
    return new DataFileName(sequence, 0, 1, version, 0, 0);
  }

  static SealedFile sealed(DataFileName name, byte[] bytes, List<Deletion> deletions) {
    return new SealedFile(name, Path.of(name.toString()), new MemoryFile(bytes), deletions);
  }

  /** Adds a sequence file that outranks those before it. */
  Region add(TsFileBuilder file, Delete... deletes) throws IOException {
    List<Deletion> deletions =
        Stream.of(deletes).map(delete -> new Deletion(delete, Deletion.WHOLE_FILE)).toList();
    files.add(sealed(name(true, files.size()), file.seal(), deletions));
    return this;
  }

  /** Logs a change for an unsequence memtable, whose id is its version. */
  Region log(long memtable, Change change) {
    open.put(memtable, name(false, memtable));
    log.add(new Logged(memtable, change));
    return this;
  }

  Memtables memtables(RowKey from, long maxBytes) {
    Memtables memtables = new Memtables(selection, from, maxBytes);
    for (Logged entry : log) {
      if (entry.change() instanceof Delete delete) {
        memtables.delete(delete);
      } else {
        memtables.insert(entry.memtable(), (Insert) entry.change());
      }
    }
    return memtables;
  }

  MergedRows merge(RowKey from, Memtables memtables) {
    return new MergedRows(selection, from, files, memtables, open, tagNames);
  }

  MergedRows merge(RowKey from) {
    return merge(from, memtables(from, Long.MAX_VALUE));
  }

  static List<Insert> drain(MergedRows rows) throws IOException {
    List<Insert> inserts = new ArrayList<>();
    while (!rows.isDone()) {
      Optional.ofNullable(rows.next()).ifPresent(inserts::add);
    }
    return inserts;
  }

  List<Insert> inserts() throws IOException {
    return drain(merge(null));
  }

  List<State.Cell> cells() throws IOException {
    return cells(inserts());
  }

  List<State.Cell> cells(List<Insert> inserts) {
    return inserts.stream().flatMap(insert -> State.cellsOf(database, insert).stream()).toList();
  }

  /** Starts a new merge whenever the last one has moved or given rows. */
  List<State.Cell> cellsResumingAtEveryStep() throws IOException {
    Memtables memtables = memtables(null, Long.MAX_VALUE);
    List<Insert> inserts = new ArrayList<>();
    RowKey from = null;
    while (true) {
      MergedRows rows = merge(from, memtables);
      while (!rows.isDone() && Objects.equals(rows.resumeAt(), from)) {
        Insert insert = rows.next();
        if (insert != null) {
          inserts.add(insert);
          assertThat(rows.isDone() || !Objects.equals(rows.resumeAt(), from)).isTrue();
        }
      }
      from = rows.resumeAt();
      if (rows.isDone()) {
        assertThat(from).isNull();
        return cells(inserts);
      }
    }
  }

  /** Reads the log again each time the memtables had no room for the rest. */
  List<State.Cell> cellsWithBudget(long maxBytes) throws IOException {
    List<Insert> inserts = new ArrayList<>();
    RowKey from = null;
    do {
      Memtables memtables = memtables(from, maxBytes);
      MergedRows rows = merge(from, memtables);
      inserts.addAll(drain(rows));
      assertThat(rows.resumeAt()).isEqualTo(memtables.end());
      assertThat(
              from == null || rows.resumeAt() == null || KeyRange.isBefore(from, rows.resumeAt()))
          .isTrue();
      from = rows.resumeAt();
    } while (from != null);
    return cells(inserts);
  }

  /** The devices that a check of the file finds. */
  List<DeviceId> check(SealedFile file) throws IOException {
    List<DeviceId> found = new ArrayList<>();
    FileCheck check = new FileCheck(selection, file, tagNames, null, found::add);
    while (!check.isDone()) {
      check.step();
    }
    return found;
  }
}

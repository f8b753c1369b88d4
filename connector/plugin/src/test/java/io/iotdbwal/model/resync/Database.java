package io.iotdbwal.model.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TagCondition;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.tsfile.DataFileName;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One region of a simulated IoTDB, with memtables, TsFiles and a WAL. Flushes, compactions and
 * loads go in the steps that docs/data-files.md describes, and {@link #step} takes the next.
 */
final class Database {
  static final Path NODE = Path.of("/iotdb/data/datanode");
  static final long PARTITION = 1000;

  final String name;
  final boolean table;
  final Wal wal;
  final ServerFiles files;
  final List<StoredFile> stored = new ArrayList<>();

  /** Whether the log is written only at {@link Wal#sync}. */
  boolean async;

  /** Whether a table delete that meets no open memtable is logged, as it is from 2.0.6 on. */
  boolean logsEveryDelete = true;

  /** The deletes of which the deletion files are the only trace. */
  int unloggedDeletes;

  /** Those that will count as unlogged if a crash comes before the log is written. */
  int bufferedDeletes;

  private final Queue<Runnable> steps = new ArrayDeque<>();
  private final Map<String, Long> lastFlushed = new HashMap<>();
  private final int id;
  private StoredFile compacting;
  private int starts;
  private long index;
  private long memtables;
  private long versions;
  private long marks;

  Database(ServerFiles files, boolean table, int id) {
    this.id = id;
    this.files = files;
    this.table = table;
    this.name = table ? "plant" : "root.sg";
    files.write(
        NODE.resolve("system/system.properties"),
        "cluster_id=c\ndata_node_id=1\n".getBytes(StandardCharsets.UTF_8));
    files.createFolders(NODE.resolve("data/sequence"));
    files.createFolders(NODE.resolve("data/unsequence"));
    noteStart();
    this.wal = new Wal(files, NODE.resolve("wal").resolve(region()));
  }

  String region() {
    return name + "-" + id;
  }

  /** Devices 0 and 1 share a table, as do 2 and 3. */
  DeviceId device(int number) {
    return table
        ? new DeviceId(true, "t" + number / 2, List.of("u" + number))
        : DeviceId.ofPath(name + ".d" + number);
  }

  /** A delete of one device, and of one column unless that is null. */
  Delete deleteOf(int device, String column, long from, long to) {
    DeviceId id = device(device);
    return table
        ? new TableDelete(
            id.target(),
            from,
            to,
            List.of(TagCondition.is(1, id.tag(1))),
            null,
            Stream.ofNullable(column).toList())
        : new TreeDelete(id.target() + "." + Objects.requireNonNullElse(column, "*"), from, to);
  }

  Rows select() {
    Rows all = new Rows();
    stored.stream()
        .sorted(Comparator.comparing(file -> file.name, DataFileName.RANK))
        .forEach(file -> all.putAll(file.visibleRows()));
    return all;
  }

  void insert(int device, long time, Map<String, Long> cells) {
    insert(device, time, cells, ++index);
  }

  /** An insert that another replica accepted, which has no search index here. */
  void insertReplicated(int device, long time, Map<String, Long> cells) {
    insert(device, time, cells, -1);
  }

  private void insert(int device, long time, Map<String, Long> cells, long searchIndex) {
    Map<String, Long> values = new TreeMap<>(cells);
    Rows.Key key = new Rows.Key(device(device), time);
    StoredFile file = memtable(time > lastFlushed.getOrDefault(series(key), Long.MIN_VALUE), time);
    file.rows.put(key.device(), time, values);
    file.searchIndex = Math.max(file.searchIndex, searchIndex);
    wal.log(
        file.memtable,
        searchIndex,
        Formats.insert(file.memtable, searchIndex, key, values),
        () -> file.logged.put(key.device(), time, values));
    endRequest();
  }

  void delete(Delete delete) {
    beginDelete(delete).run();
  }

  boolean logsDeleteNow() {
    return !openMemtables().isEmpty() || !table || logsEveryDelete;
  }

  /** Logs a delete, and returns the rest: writing the deletion files, and the separator. */
  Runnable beginDelete(Delete delete) {
    // A load holds the region's write lock, which a delete needs too.
    if (stored.stream().anyMatch(file -> file.mark != 0 && !file.sealed)) {
      finish();
    }
    List<StoredFile> open = openMemtables();
    boolean logged = logsDeleteNow();
    index++;
    for (StoredFile file : open) {
      file.rows.delete(delete);
      wal.log(
          file.memtable,
          index,
          Formats.delete(file.memtable, index, delete),
          () -> file.logged.delete(delete));
    }
    if (open.isEmpty() && logged) {
      wal.log(-1, index, Formats.delete(-1, index, delete), () -> {});
    }
    syncUnlessAsync();
    return () -> endDelete(delete, logged);
  }

  /** The files to whose deletions a delete is added. */
  List<StoredFile> filesMetBy(Delete delete) {
    TimeRange times = new TimeRange(delete.from(), delete.to());
    return stored.stream()
        .filter(file -> file.memtable == 0)
        .filter(file -> file.rows.span() != null && file.rows.span().overlaps(times))
        .toList();
  }

  private void endDelete(Delete delete, boolean logged) {
    for (StoredFile file : filesMetBy(delete)) {
      unloggedDeletes += logged ? 0 : 1;
      bufferedDeletes++;
      wal.onceWritten(() -> bufferedDeletes--);
      file.deletions.add(delete);
      if (file.sealed) {
        file.writeDeletions();
      }
    }
    if (compacting != null) {
      compacting.deletions.add(delete);
    }
    endRequest();
  }

  /** Begins to flush every memtable. */
  void beginFlush() {
    for (StoredFile file : openMemtables()) {
      long memtable = file.memtable;
      file.memtable = 0;
      noteFlushedTimes(file);
      steps.add(() -> file.writeRows(file.path));
      steps.add(
          () -> {
            wal.noteMemtable(true, memtable, file.path);
            syncUnlessAsync();
          });
      steps.add(() -> seal(file));
    }
  }

  /** As the FLUSH statement does, which also deletes the WAL. */
  void flush() {
    beginFlush();
    finish();
    wal.roll();
    wal.cleanUp();
  }

  /** Begins to load rows of one partition. {@code samePiece} gives it the last load's mark. */
  StoredFile beginLoad(Rows rows, boolean samePiece) {
    finish();
    StoredFile file = newFile(false, rows.span().from());
    file.rows = rows;
    file.mark = samePiece ? marks : ++marks;
    stored.add(file);
    noteFlushedTimes(file);
    file.writeRows(file.path);
    steps.add(file::writeResource);
    steps.add(
        () -> {
          file.writeDeletions();
          file.sealed = true;
        });
    return file;
  }

  /** Begins to merge a partition's files, unless it has a memtable or fewer than one file. */
  void beginCompaction(long partition) {
    finish();
    List<StoredFile> sources =
        stored.stream()
            .filter(file -> file.name.partition() == partition)
            .sorted(Comparator.comparing(file -> file.name, DataFileName.RANK))
            .toList();
    if (sources.isEmpty() || sources.stream().anyMatch(file -> !file.sealed)) {
      return;
    }
    DataFileName first = sources.get(0).name;
    StoredFile target =
        file(
            new DataFileName(
                true, partition, first.time(), first.version(), first.inner(), first.cross() + 1));
    for (StoredFile source : sources) {
      target.rows.putAll(source.visibleRows());
      target.searchIndex = Math.max(target.searchIndex, source.searchIndex);
      target.mark = Math.max(target.mark, source.mark);
    }
    Path draft = target.path.resolveSibling(target.name.fileName().replace(".tsfile", ".cross"));
    Path log = target.beside(".cross-compaction.log");
    String line =
        "target sequence " + name + " " + id + " " + partition + " " + draft.getFileName() + "\n";
    files.write(log, line.getBytes(StandardCharsets.UTF_8));
    compacting = target;
    steps.add(() -> target.writeRows(draft));
    steps.add(() -> files.rename(draft, target.path));
    steps.add(target::writeResource);
    steps.add(
        () -> {
          target.writeDeletions();
          target.sealed = true;
          compacting = null;
          stored.removeAll(sources);
          stored.add(target);
        });
    sources.forEach(source -> steps.addAll(source.removal()));
    steps.add(() -> files.delete(log));
  }

  /** As an insertion compaction does: links a file into the sequence, under a made-up time. */
  void move(StoredFile source, long time) {
    finish();
    StoredFile target =
        file(new DataFileName(true, source.name.partition(), time, source.name.version(), 0, 0));
    target.rows = source.rows;
    target.deletions.addAll(source.deletions);
    target.mark = source.mark;
    target.searchIndex = source.searchIndex;
    target.sealed = true;
    for (String end : List.of("", ".resource", ".mods2")) {
      files.link(target.beside(end), source.beside(end));
    }
    expire(source);
    stored.add(target);
  }

  /** As a TTL does, which logs nothing. */
  void expire(StoredFile file) {
    stored.remove(file);
    file.removal().forEach(Runnable::run);
  }

  /** As DROP DATABASE or a migration does. */
  void remove() {
    List.copyOf(stored).forEach(this::expire);
    wal.remove();
  }

  /** Takes one step of what has begun, and returns whether there was one. */
  boolean step() {
    Runnable next = steps.poll();
    if (next != null) {
      next.run();
    }
    return next != null;
  }

  void finish() {
    for (boolean more = true; more; ) {
      more = step();
    }
  }

  /** Stops and starts. A crash loses what is not logged, and recovery marks what it seals. */
  void restart(boolean clean) {
    if (clean) {
      flush();
    }
    finish();
    wal.loseBuffer();
    boolean recovers = openMemtables().stream().anyMatch(file -> !file.logged.cells.isEmpty());
    unloggedDeletes += recovers ? 0 : bufferedDeletes;
    bufferedDeletes = 0;
    files.time().advance(100);
    noteStart();
    wal.roll();
    index = wal.lastIndex();
    for (StoredFile file : openMemtables()) {
      file.memtable = 0;
      file.rows = file.logged;
      file.searchIndex = 0;
      file.mark = ++marks;
      if (file.rows.cells.isEmpty()) {
        expire(file);
      } else {
        noteFlushedTimes(file);
        file.writeRows(file.path);
        seal(file);
      }
    }
    wal.newCheckpoint();
  }

  List<StoredFile> openMemtables() {
    return stored.stream().filter(file -> file.memtable != 0).toList();
  }

  /** A file that IoTDB does not know of yet. */
  StoredFile file(DataFileName file) {
    Path folder = NODE.resolve("data").resolve(DataFileName.kind(file.sequence())).resolve(name);
    return new StoredFile(
        files, file, folder.resolve(id + "/" + file.partition()).resolve(file.fileName()));
  }

  private void seal(StoredFile file) {
    file.writeDeletions();
    file.writeResource();
    file.sealed = true;
  }

  private StoredFile memtable(boolean sequence, long time) {
    for (StoredFile file : openMemtables()) {
      if (file.name.sequence() == sequence
          && file.name.partition() == Math.floorDiv(time, PARTITION)) {
        return file;
      }
    }
    StoredFile file = newFile(sequence, time);
    file.memtable = ++memtables;
    stored.add(file);
    files.write(file.path, new byte[0]);
    wal.noteMemtable(false, file.memtable, file.path);
    return file;
  }

  private StoredFile newFile(boolean sequence, long time) {
    long partition = Math.floorDiv(time, PARTITION);
    return file(new DataFileName(sequence, partition, files.time().wallMillis(), ++versions, 0, 0));
  }

  private void noteFlushedTimes(StoredFile file) {
    file.rows.cells.keySet().forEach(key -> lastFlushed.merge(series(key), key.time(), Math::max));
  }

  private static String series(Rows.Key key) {
    return key.device() + "/" + Math.floorDiv(key.time(), PARTITION);
  }

  private void endRequest() {
    wal.log(-1, -1, Entries.separator(), () -> {});
    syncUnlessAsync();
  }

  private void syncUnlessAsync() {
    if (!async) {
      wal.sync();
    }
  }

  private void noteStart() {
    files.write(
        NODE.resolve("system/pipe/reboot_times.txt"),
        Integer.toString(++starts).getBytes(StandardCharsets.UTF_8));
  }
}

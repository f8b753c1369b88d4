package io.iotdbwal.tsfile;

import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.PathPattern;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TagCondition;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.format.Deletion;
import io.iotdbwal.testing.State;
import io.iotdbwal.testing.TsFileBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random region, and the rows that a plain model says it holds. */
final class RandomRegion {
  private static final List<String> PATHS =
      List.of(
          "root.sg",
          "root.sg.a",
          "root.sg.a.b",
          "root.sg.a.b.c",
          "root.sg.a0",
          "root.sg.`a.b`",
          "root.sg.z");
  private static final List<List<String>> TAG_VALUES =
      List.of(List.of(), List.of(""), List.of("x"), List.of("x", "y"), Arrays.asList(null, "y"));
  private static final List<String> TAGS = List.of("k1", "k2");
  private static final List<String> COLUMNS = List.of("s0", "s1", "s2", "t0");
  private static final List<String> COMPRESSIONS =
      List.of("UNCOMPRESSED", "LZ4", "SNAPPY", "GZIP", "ZSTD");
  private static final List<DataType> TYPES =
      Stream.of(DataType.values()).filter(type -> type != DataType.OBJECT).toList();

  /** A cell, or a table's row if its value is null. */
  private record Write(
      DeviceId device, long time, String column, TsFileBuilder.Value value, long offset) {}

  final Region region;
  private final Random random;
  private final boolean table;
  private final List<DeviceId> devices = new ArrayList<>();
  private final SortedMap<DataFileName, List<Write>> sources = new TreeMap<>(DataFileName.RANK);

  RandomRegion(long seed) throws IOException {
    random = new Random(new SplittableRandom(seed).nextLong());
    table = random.nextBoolean();
    region = new Region(table ? "db" : "root.sg");
    if (table) {
      Stream.of("t", "u")
          .forEach(name -> TAG_VALUES.forEach(tags -> devices.add(new DeviceId(true, name, tags))));
    } else {
      PATHS.forEach(path -> devices.add(DeviceId.ofPath(path)));
    }
    devices.removeIf(device -> devices.indexOf(device) > 0 && random.nextInt(3) == 0);
    DeviceId excluded = random.nextBoolean() ? any(devices) : null;
    region.selection =
        new Selection(
            table,
            random.nextBoolean() ? TimeRange.ALL : range(),
            device -> !device.equals(excluded));
    List<Integer> versions = new ArrayList<>(IntStream.range(0, 12).boxed().toList());
    Collections.shuffle(versions, random);
    for (int version : versions.subList(0, random.nextInt(6))) {
      addFile(Region.name(random.nextBoolean(), version));
    }
    addLog(versions.subList(6, 9));
  }

  private void addFile(DataFileName name) throws IOException {
    boolean aligned = table || random.nextBoolean();
    TsFileBuilder file =
        new TsFileBuilder()
            .aligned(aligned)
            .pageRows(1 + random.nextInt(12))
            .compression(any(COMPRESSIONS));
    file.encoding(DataType.DOUBLE, "GORILLA").encoding(DataType.INT64, "TS_2DIFF");
    file.encoding(DataType.INT32, "RLE").encoding(DataType.STRING, "DICTIONARY");
    if (table) {
      file.table("t", "k1", "k2").table("u", "k1", "k2");
    }
    Map<String, DataType> types = types();
    List<Write> writes = new ArrayList<>();
    List<Long> offsets = new ArrayList<>(List.of(0L));
    Set<DeviceId> seen = new HashSet<>();
    for (int flushes = 1 + random.nextInt(3); flushes > 0; flushes--) {
      for (int rows = 1 + random.nextInt(60); rows > 0; rows--) {
        DeviceId device = any(devices);
        long time = time();
        Map<String, TsFileBuilder.Value> fields = fields(types, seen.add(device));
        file.row(device, time, fields);
        note(writes, device, time, fields, offsets.get(offsets.size() - 1));
      }
      offsets.add(file.flush());
    }
    List<Deletion> deletions = new ArrayList<>();
    for (int count = random.nextInt(5); count > 0; count--) {
      Deletion deletion =
          new Deletion(
              delete(), table || random.nextBoolean() ? Deletion.WHOLE_FILE : any(offsets));
      deletions.add(deletion);
      writes.removeIf(
          write -> write.offset() < deletion.beforeOffset() && covers(deletion.delete(), write));
    }
    region.files.add(Region.sealed(name, file.seal(), deletions));
    sources.put(name, writes);
  }

  /** The first of the memtables is not open, so its rows do not count. */
  private void addLog(List<Integer> ids) {
    Map<Long, List<Write>> memtables = new HashMap<>();
    for (long id : ids) {
      memtables.put(id, new ArrayList<>());
      if (id != ids.get(0)) {
        region.open.put(id, Region.name(random.nextBoolean(), id));
        sources.put(region.open.get(id), memtables.get(id));
      }
    }
    for (int entries = random.nextInt(120); entries > 0; entries--) {
      long id = any(ids);
      if (random.nextInt(12) == 0) {
        Delete delete = delete();
        region.log.add(new Region.Logged(id, delete));
        memtables.values().forEach(writes -> writes.removeIf(write -> covers(delete, write)));
      } else {
        region.log.add(new Region.Logged(id, tablet(memtables.get(id))));
      }
    }
  }

  private Insert tablet(List<Write> writes) {
    Map<String, DataType> types = types();
    DeviceId first = any(devices);
    List<List<Object>> content = new ArrayList<>();
    Rows last = null;
    for (int rows = 1 + random.nextInt(4); rows > 0; rows--) {
      DeviceId device =
          any(devices.stream().filter(it -> it.target().equals(first.target())).toList());
      long time = time();
      Map<String, TsFileBuilder.Value> fields = fields(types, false);
      note(writes, device, time, fields, 0);
      types.forEach((name, type) -> fields.putIfAbsent(name, new TsFileBuilder.Value(type, null)));
      last = Rows.of(device, table ? TAGS : List.of(), time, fields);
      content.addAll(last.content());
    }
    return new Rows(table, first.target(), last.columns(), content);
  }

  private void note(
      List<Write> writes,
      DeviceId device,
      long time,
      Map<String, TsFileBuilder.Value> fields,
      long offset) {
    if (table) {
      writes.add(new Write(device, time, State.Cell.ROW, null, offset));
    }
    fields.forEach((name, value) -> writes.add(new Write(device, time, name, value, offset)));
  }

  private static boolean covers(Delete delete, Write write) {
    if (write.time() < delete.from() || write.time() > delete.to()) {
      return false;
    } else if (delete instanceof TableDelete rows) {
      return rows.covers(write.device())
          && (rows.columns().isEmpty() || rows.columns().contains(write.column()));
    }
    return PathPattern.of(((TreeDelete) delete).path())
        .matches(write.device().target(), write.column());
  }

  Collection<State.Cell> expected() {
    Map<State.Cell, State.Cell> winners = new HashMap<>();
    for (Write write : sources.values().stream().flatMap(List::stream).toList()) {
      DeviceId device = write.device();
      if (region.selection.range().contains(write.time())
          && region.selection.devices().test(device)) {
        Map<String, String> tags = new TreeMap<>();
        for (int i = 0; i < device.tags().size(); i++) {
          tags.compute(TAGS.get(i), (name, unused) -> device.tag(TAGS.indexOf(name) + 1));
        }
        TsFileBuilder.Value value = write.value();
        String type = value == null ? "" : value.type().name();
        String text = value == null ? "" : State.text(value.type(), value.value());
        State.Cell cell =
            new State.Cell(
                region.database, device.target(), tags, write.time(), write.column(), type, text);
        winners.put(cell.withoutValue(), cell);
      }
    }
    return winners.values();
  }

  private Delete delete() {
    TimeRange range = random.nextInt(4) == 0 ? TimeRange.ALL : range();
    DeviceId device = any(devices);
    if (!table) {
      String start =
          any(List.of(device.target(), device.target(), "root.*", "root.**", "root.sg.a*"));
      return new TreeDelete(
          start + "." + any(List.of("s0", "s1", "t0", "s*", "*", "**")), range.from(), range.to());
    }
    List<TagCondition> match = new ArrayList<>();
    for (int tag = 1; tag <= TAGS.size(); tag++) {
      int kind = random.nextInt(4);
      if (kind > 0) {
        match.add(
            kind == 1
                ? new TagCondition(tag, TagCondition.Test.NOT_NULL, null)
                : TagCondition.is(tag, device.tag(tag)));
      }
    }
    Integer lastTag = random.nextInt(4) == 0 ? device.tags().size() : null;
    List<String> columns =
        COLUMNS.subList(0, random.nextBoolean() ? 0 : 1 + random.nextInt(COLUMNS.size()));
    return new TableDelete(device.target(), range.from(), range.to(), match, lastTag, columns);
  }

  private Map<String, DataType> types() {
    Map<String, DataType> types = new TreeMap<>();
    COLUMNS.forEach(name -> types.put(name, name.equals("s0") ? DataType.INT64 : any(TYPES)));
    return types;
  }

  private Map<String, TsFileBuilder.Value> fields(Map<String, DataType> types, boolean all) {
    Map<String, TsFileBuilder.Value> fields = new TreeMap<>();
    types.forEach(
        (name, type) -> {
          if (all || random.nextBoolean()) {
            fields.put(name, new TsFileBuilder.Value(type, value(type)));
          }
        });
    return fields;
  }

  private Object value(DataType type) {
    return switch (type) {
      case BOOLEAN -> random.nextBoolean();
      case INT32 -> random.nextInt();
      case DATE -> 20240101 + random.nextInt(28);
      case INT64, TIMESTAMP -> random.nextLong();
      case FLOAT -> random.nextFloat();
      case DOUBLE -> random.nextGaussian();
      case TEXT, STRING -> "号".repeat(random.nextInt(3)) + random.nextInt(100);
      case BLOB, OBJECT -> new byte[] {(byte) random.nextInt()};
    };
  }

  private long time() {
    return random.nextInt(40) == 0
        ? any(List.of(Long.MIN_VALUE, Long.MAX_VALUE))
        : random.nextInt(40) - 10;
  }

  private TimeRange range() {
    long one = time();
    long other = time();
    return new TimeRange(Math.min(one, other), Math.max(one, other));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

package io.iotdbwal.sink;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The source's records, as maps. The table database is {@code db}, the tree's {@code root.sg}. */
final class Records {
  private Records() {}

  /** A map from keys and values in turn, which may be null. */
  static Map<String, Object> map(Object... entries) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < entries.length; i += 2) {
      map.put((String) entries[i], entries[i + 1]);
    }
    return map;
  }

  /** JSON with {@code '} for {@code "}. */
  static Map<String, Object> json(String text) {
    return RecordJson.parse(SqlText.bytes(text.replace('\'', '"')));
  }

  /** A row of a table. Its cells are a name, a type and a value in turn. */
  static Map<String, Object> row(String table, Map<String, ?> tags, long time, Object... cells) {
    return insert(map("database", "db", "table", table, "tags", tags, "time", time), cells);
  }

  static Map<String, Object> treeRow(String device, long time, Object... cells) {
    return insert(map("database", "root.sg", "device", device, "time", time), cells);
  }

  static Map<String, Object> with(Map<String, Object> record, String field, Object value) {
    record.put(field, value);
    return record;
  }

  static Map<String, Object> delete(String table, String alternative) {
    return map("op", "delete", "database", "db", "table", table, "delete", alone(alternative));
  }

  static Map<String, Object> treeDelete(String alternative) {
    return map("op", "delete", "database", "root.sg", "delete", alone(alternative));
  }

  static Map<String, Object> source(String region) {
    return with(
        json("{'cluster':'c','node':1,'epoch':0,'file':0,'entry':0,'row':0,'time_unit':'ns'}"),
        "region",
        region);
  }

  static Map<String, Object> definition(String table, long readAt, String... tags) {
    return map(
        "op", "upsert",
        "kind", "table",
        "cluster", "c",
        "database", "db",
        "table", table,
        "read_at", readAt,
        "columns",
            List.of(tags).stream()
                .map(tag -> map("name", tag, "type", "STRING", "category", "tag"))
                .toList());
  }

  static Map<String, Object> device(String line, Map<String, ?> attributes) {
    Map<String, Object> record =
        json(
            "{'op':'upsert','kind':'device','cluster':'c','database':'db','table':'t','read_at':1}");
    return with(with(record, "tags", Map.of("line", line)), "attributes", attributes);
  }

  static Map<String, Object> gap(String id, long detectedAt) {
    return json(
        """
        {'id':'%s','connector':'x','node':1,'region':'r1','database':'db','detected_at':%d,
         'skipped_files':1,'known_entries':0,'files':[{'cause':'slot_limit','error':'evicted'}]}"""
            .formatted(id, detectedAt));
  }

  /** {@code fields} gives the type, and any lists of gaps. */
  static Map<String, Object> notification(long sentAt, String fields) {
    Map<String, Object> record =
        json(
            """
            {'id':'n','connector':'x','node':1,'region':'r1','database':'db','reason':'repair',
             'causes':['load'],'rows':1,'clear':'none','repaired_gaps':[],
             'partly_repaired_gaps':[],'sent_at':%d}"""
                .formatted(sentAt));
    record.putAll(json(fields));
    return record;
  }

  private static List<Object> alone(String alternative) {
    return List.of(json(alternative));
  }

  private static Map<String, Object> insert(Map<String, Object> record, Object[] cells) {
    Map<String, Object> values = map();
    Map<String, Object> types = map();
    for (int i = 0; i < cells.length; i += 3) {
      types.put((String) cells[i], cells[i + 1]);
      values.put((String) cells[i], cells[i + 2]);
    }
    record.putAll(map("op", "insert", "values", values, "types", types));
    return record;
  }
}

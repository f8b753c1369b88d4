package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The histories that fixtures are written from. Adding or changing one affects no older fixture.
 */
final class Scenarios {
  private static final String FRAGMENTS = "iotdb-2.0.10/fragments";
  private static final String FRAGMENTS_TREE = "root.mast24.press25-1";
  private static final String FRAGMENTS_TABLE = "kiln43-3";
  private static final String REGIONS = "iotdb-2.0.10/regions-us";
  private static final String CRASHED = "mast20-3";

  private Scenarios() {}

  interface Scenario {
    void play(History history) throws IOException;
  }

  static Map<String, Scenario> byName() {
    Map<String, Scenario> all = new TreeMap<>();
    for (String format : List.of("row", "point", "tablet")) {
      all.put("records-" + format + "-table", h -> tableTypes(h.set("record.format", format)));
      all.put("records-" + format + "-device-key", h -> deviceKey(h.set("record.format", format)));
    }
    all.put("records-row-tree", h -> treeTypes(h, "row", "winch22|mast"));
    all.put("records-point-tree", h -> treeTypes(h, "point", "valve11"));
    all.put("records-tablet-tree", h -> treeTypes(h, "tablet", "valve11|hoist"));
    all.put("records-avro-nullify", Scenarios::avroNamesAndNullify);
    all.put("records-gaps", Scenarios::gaps);
    all.put("records-oversized-entry", Scenarios::oversizedEntry);
    all.put("records-replicated", Scenarios::replicated);
    all.put("offset-inside-tablet-row", h -> insideTablet(h.set("record.format", "row")));
    all.put("offset-inside-tablet-tablet", h -> insideTablet(h.set("record.format", "tablet")));
    all.put("offset-inside-row-point", Scenarios::insideRow);
    all.put("offset-node-only", Scenarios::nodeOnly);
    all.put("offset-after-gap", h -> gaps(h).publishThrough(gap("truncated")));
    all.put("offset-before-rewind", Scenarios::beforeRewind);
    all.put("offset-after-rewind", h -> beforeRewind(h).publishThrough(gap("rewound")));
    all.put("offset-before-removal", Scenarios::beforeRemoval);
    all.put("offset-after-removal", Scenarios::afterRemoval);
    all.put("offset-after-removal-recreated", h -> afterRemoval(h).writeAs("belt51-5", "belt51-4"));
    all.put("offset-after-removal-slot", Scenarios::afterRemovalWithSlot);
    all.put("slot", Scenarios::slot);
    return all;
  }

  /** Some devices only, to keep fixtures small. Both valve11 and winch22 have every type. */
  private static void treeTypes(History history, String format, String devices) throws IOException {
    history.set("record.format", format).set("device.include.list", ".*(" + devices + ").*");
    history.node("iotdb-2.0.10/tree-types").write("root.brake8-2");
  }

  /** From 2.0.1-beta, since later servers log no attributes. This table has every type. */
  private static void tableTypes(History history) throws IOException {
    history.set("table.include.list", "duct26.gear44");
    history.node("iotdb-2.0.1-beta/table-types").write("duct26-1");
  }

  private static void deviceKey(History history) throws IOException {
    history.set("record.key", "device").node("iotdb-2.0.1-beta/small-buffer");
    history.write("hoist69-3").write("root.fan35.forge36-1");
  }

  private static void avroNamesAndNullify(History history) throws IOException {
    history.set("field.name.adjustment.mode", "avro").set("special.float.handling.mode", "nullify");
    treeTypes(history, "tablet", "winch22|mast");
  }

  private static History gaps(History history) throws IOException {
    history.set("record.format", "tablet").node(FRAGMENTS);
    history.write(FRAGMENTS_TREE, 0, 5);
    return history.cut(FRAGMENTS_TREE, 1, 700).delete(FRAGMENTS_TREE, 3, 4);
  }

  private static void oversizedEntry(History history) throws IOException {
    history.set("wal.entry.max.bytes", "180").node(REGIONS).write("belt51-4");
  }

  /** Inserts that another replica accepted have no search index. This node has no time unit. */
  private static void replicated(History history) throws IOException {
    history.node("iotdb-2.0.10/replicated-node2").write("root.probe73-4");
  }

  /** With this key, a tablet of several devices is several records in the tablet format too. */
  private static void insideTablet(History history) throws IOException {
    history.set("record.key", "device").node(FRAGMENTS).write(FRAGMENTS_TABLE, 3, 4);
    history.publishThrough(offset("entry", 1).and(positive("row")));
  }

  private static void insideRow(History history) throws IOException {
    history.set("record.format", "point").node(REGIONS).write("belt51-4");
    history.publishThrough(offset("row", 1).and(positive("column")));
  }

  /** Only the node's offset says where the region began, and that the second one is new. */
  private static void nodeOnly(History history) throws IOException {
    history.set("start.position", "latest").set("slot.mode", "off");
    history.node(FRAGMENTS).write(FRAGMENTS_TREE, 6, 7);
    history.publishThrough(record -> record.get("offset").has("datanode"));
    history.write(FRAGMENTS_TREE, 8, 10).write(FRAGMENTS_TABLE, 0, 0);
  }

  /** IoTDB's recovery cuts the file after a table delete, when all of it has been published. */
  private static History beforeRewind(History history) throws IOException {
    history.node("iotdb-2.0.10/crash-table-delete-before").write(CRASHED);
    history.publishThrough(offset("entry", 18));
    return history.from("iotdb-2.0.10/crash-table-delete").write(CRASHED);
  }

  private static History beforeRemoval(History history) throws IOException {
    history.set("slot.mode", "off").node(REGIONS).write("belt51-4");
    return history.publishThrough(offset("entry", 4)).remove("belt51-4");
  }

  private static History afterRemoval(History history) throws IOException {
    return beforeRemoval(history).publishThrough(gap("region_removed"));
  }

  /** The offset holds the stamp of the slot's mark, and the slot still has the published files. */
  private static void afterRemovalWithSlot(History history) throws IOException {
    try (Worker worker = history.node(REGIONS).write("belt51-4").start()) {
      history.remove("belt51-4").awaitSlot("regions/belt51-4/0/removed", true);
    }
    history.publishThrough(positive("removed"));
  }

  /** One slot with all that its layout can hold. */
  private static void slot(History history) throws IOException {
    history.set("record.format", "tablet").node(FRAGMENTS);

    // A cut file causes a gap, and so is kept as evidence.
    history.write(FRAGMENTS_TABLE, 0, 2).cut(FRAGMENTS_TABLE, 0, 700);
    history.publishThrough(gap("truncated"));

    // File 1 is evicted after part of it was published. Only the slot has files 2 and 3.
    history.write(FRAGMENTS_TREE, 0, 4);
    history.publishThrough(
        region(FRAGMENTS_TREE).and(offset("file", 1)).and(positive("file_published")));
    try (Worker worker = history.set("slot.max.bytes", "3000").start()) {
      String link = "regions/" + FRAGMENTS_TREE + "/0/_1-6-1.wal";
      history.delete(FRAGMENTS_TREE, 0, 3).awaitSlot(link + ".note", true).awaitSlot(link, false);
    }
    history.set("slot.max.bytes", "1000000");

    // Three regions are removed. After a sealed file, it matters whether the removal was watched.
    history.from("iotdb-2.0.10/small-buffer").write("flue58-3", 0, 0);
    history.from("iotdb-2.0.10/replicated-node2").write("rotor60-6", 0, 0);
    history.from(REGIONS).write("belt51-4");
    try (Worker worker = history.start()) {
      history.remove("flue58-3").awaitSlot("regions/flue58-3/0/removed", true);
    }
    history.remove("rotor60-6").remove("belt51-4").delete(FRAGMENTS_TABLE, 0, 0);
    try (Worker worker = history.start()) {
      history.awaitSlot("regions/rotor60-6/0/removed", true);
      history.awaitSlot("regions/belt51-4/0/removed", true);
      history.awaitSlot("regions/" + FRAGMENTS_TABLE + "/0/_0-0-1.wal", false);
    }

    // One comes back as a second generation. A second task leaves a claim that has no successor.
    history.writeAs("belt51-5", "belt51-4");
    try (Worker worker = history.set("tasks.max", "2").start()) {
      history.awaitSlot("regions/belt51-4/1/_0-0-1.wal", true).awaitSlot("task-1.claim", true);
    }
    history.set("tasks.max", "1");
  }

  private static Predicate<JsonNode> region(String folder) {
    return record -> record.get("partition").asText().contains("/" + folder);
  }

  private static Predicate<JsonNode> offset(String field, int value) {
    return record -> record.get("offset").path(field).asInt(-1) == value;
  }

  private static Predicate<JsonNode> positive(String field) {
    return record -> record.get("offset").path(field).asLong() > 0;
  }

  private static Predicate<JsonNode> gap(String cause) {
    return record -> record.at("/value/payload/files/0/cause").asText().equals(cause);
  }
}

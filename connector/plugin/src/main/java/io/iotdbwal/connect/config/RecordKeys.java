package io.iotdbwal.connect.config;

import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** Defines the keys that shape records. */
final class RecordKeys {
  private RecordKeys() {}

  static void define(Keys keys) {
    keys.group("Records");
    keys.choice(
        Keys.RECORD_FORMAT,
        Importance.HIGH,
        "One record for each row, for each cell, or for each tablet. `flat` is for upsert sinks: a row has one level and only the cells that its insert sets, its key is a struct of device and time, and deletes go to `<prefix>-deletes`.",
        "row",
        "point",
        "tablet",
        "flat");
    keys.choice(
        Keys.RECORD_ENCODING,
        Importance.MEDIUM,
        "`struct` gives Connect's structs to any converter and transformation. With `json`, the task writes each value as `JsonConverter` would without schemas, which is faster. `value.converter` must then be `org.apache.kafka.connect.converters.ByteArrayConverter`, and transformations cannot read a value's fields.",
        "struct",
        "json");
    keys.choice(
        Keys.RECORD_COLUMNS,
        Importance.MEDIUM,
        "`insert` gives a row or tablet the columns that its insert named. `table` adds the table's other tags and fields as nulls, so that each version of a table has one schema. It needs `iotdb.node.urls`, and `flat` refuses it.",
        "insert",
        "table");
    keys.add(
        Keys.RECORD_TYPES,
        ConfigDef.Type.BOOLEAN,
        false,
        Validators.oneOf("false", "true"),
        Importance.MEDIUM,
        "`true` gives each insert in `row` and `tablet` format the field `types`, which names IoTDB's type of each of its `values`. JSON without schemas shows no types otherwise. Other formats ignore this.");
    keys.choice(
        Keys.RECORD_KEY,
        Importance.MEDIUM,
        "`region` keeps each delete in order with the rows that it deletes. `device` spreads records over more partitions, and loses that order. `flat` ignores this.",
        "region",
        "device");
    keys.add(
        Keys.RECORD_MAX_BYTES,
        ConfigDef.Type.INT,
        null,
        Validators.atLeast(4096).orUnset(),
        Importance.MEDIUM,
        "The largest record, measured as the JSON converter that the connector names will write it, or else as JSON with its schema. Larger ones are split where the format allows it, and are otherwise a gap. By default `producer.override.max.request.size`, or 1048576 without that. The topic's `max.message.bytes` must be at least as large.");
    keys.choice(
        Keys.NAME_ADJUSTMENT,
        Importance.MEDIUM,
        "`avro` escapes column names that are not legal in Avro, without collisions.",
        "none",
        "avro");
    keys.choice(
        Keys.SPECIAL_FLOATS,
        Importance.MEDIUM,
        "`nullify` publishes NaN and the infinities as null, for sinks that cannot take them. In both modes the header `iotdbwal.special_floats` names these cells, and those that hold -0.0.",
        "keep",
        "nullify");
    keys.choice(
        Keys.INVALID_TEXT,
        Importance.MEDIUM,
        "For a TEXT or STRING that is not UTF-8, `replace` publishes U+FFFD in place of the bad bytes, and `base64` publishes the Base64 of all its bytes, unless it is a tag. In both modes the header `iotdbwal.invalid_text` names these cells.",
        "replace",
        "base64");
  }
}

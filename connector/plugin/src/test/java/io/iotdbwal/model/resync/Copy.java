package io.iotdbwal.model.resync;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TagCondition;
import io.iotdbwal.change.TreeDelete;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a consumer has that applies row records in Kafka's order. */
final class Copy {
  private Copy() {}

  static Rows of(List<JsonNode> records) {
    Rows rows = new Rows();
    for (JsonNode record : records) {
      if (record.has("time")) {
        Map<String, Long> values = new TreeMap<>();
        record.get("values").properties().stream()
            .filter(cell -> !cell.getValue().isNull())
            .forEach(cell -> values.put(cell.getKey(), cell.getValue().asLong()));
        rows.put(device(record), record.get("time").asLong(), values);
      } else {
        deletes(record).forEach(rows::delete);
      }
    }
    return rows;
  }

  /** None for an insert. */
  static List<Delete> deletes(JsonNode record) {
    List<Delete> deletes = new ArrayList<>();
    for (JsonNode each : record.path("delete")) {
      long from = each.get("from").asLong(Long.MIN_VALUE);
      long to = each.get("to").asLong(Long.MAX_VALUE);
      each.get("paths").forEach(path -> deletes.add(new TreeDelete(path.asText(), from, to)));
      if (each.get("paths").isNull()) {
        List<TagCondition> match =
            each.get("match")
                .valueStream()
                .map(tag -> TagCondition.is(tag.get("tag").asInt(), tag.get("value").asText()))
                .toList();
        List<String> columns = each.get("columns").valueStream().map(JsonNode::asText).toList();
        deletes.add(new TableDelete(record.get("table").asText(), from, to, match, null, columns));
      }
    }
    return deletes;
  }

  private static DeviceId device(JsonNode record) {
    return record.has("device")
        ? DeviceId.ofPath(record.get("device").asText())
        : new DeviceId(
            true,
            record.get("table").asText(),
            List.of(record.at("/tags/" + Formats.TAG).asText()));
  }
}

package io.iotdbwal.model.resync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TagCondition;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.client.apply.Change;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Copy;
import io.iotdbwal.client.apply.Deletion;
import io.iotdbwal.client.apply.Device;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the client makes of records, in the model's terms. */
final class Consumed {
  private static final ChangeParser PARSER = new ChangeParser();

  private Consumed() {}

  static Rows rows(List<JsonNode> records) {
    Copy copy = Copy.forRegionKeys((database, table) -> List.of(Formats.TAG));
    records.forEach(record -> copy.apply(parse(record)));
    Rows rows = new Rows();
    for (Device device : copy.devices()) {
      copy.rows(device).forEach((time, row) -> rows.put(id(device), time, numbers(row)));
    }
    return rows;
  }

  /** None for an insert. */
  static List<Delete> deletes(JsonNode record) {
    return parse(record) instanceof io.iotdbwal.client.apply.Delete delete
        ? delete.alternatives().stream().map(each -> delete(delete.table(), each)).toList()
        : List.of();
  }

  private static Change parse(JsonNode record) {
    return PARSER.parse(record.toString().getBytes(UTF_8));
  }

  private static Delete delete(String table, Deletion deletion) {
    if (table == null) {
      return new TreeDelete(deletion.path(), deletion.from(), deletion.to());
    }
    return new TableDelete(
        table,
        deletion.from(),
        deletion.to(),
        deletion.conditions().stream().map(t -> TagCondition.is(t.position(), t.value())).toList(),
        deletion.lastTag(),
        deletion.wholeRows() ? List.of() : List.copyOf(deletion.columns()));
  }

  private static DeviceId id(Device device) {
    return device.table() == null
        ? DeviceId.ofPath(device.path())
        : new DeviceId(true, device.table(), List.of(device.tags().get(Formats.TAG)));
  }

  private static Map<String, Long> numbers(Map<String, Object> row) {
    Map<String, Long> numbers = new TreeMap<>();
    row.forEach((field, value) -> numbers.put(field, (Long) value));
    return numbers;
  }
}

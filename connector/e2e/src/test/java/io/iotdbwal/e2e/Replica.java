package io.iotdbwal.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.client.apply.Change;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Copy;
import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Device;
import java.time.LocalDate;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The client's {@link Copy} of records without schemas, with values as SELECT prints them. */
final class Replica {
  /** {@code device} is a tree path alone, or a table row's tags in the table's order. */
  record Cell(List<String> device, long time, String column) {}

  private final ChangeParser parser = new ChangeParser();
  private final List<String> tagOrder;
  private final Copy copy;
  private int deletes;

  Replica(String... tagOrder) {
    this.tagOrder = List.of(tagOrder);
    this.copy = Copy.forRegionKeys((database, table) -> this.tagOrder);
  }

  Map<Cell, String> cells() {
    Map<Cell, String> all = new HashMap<>();
    for (Device device : copy.devices()) {
      List<String> id = id(device);
      copy.rows(device)
          .forEach(
              (time, row) -> {
                if (copy.origins(device, time).size() > 1) {
                  throw new AssertionError("Two regions have " + device + " at " + time);
                }
                row.forEach(
                    (column, value) -> {
                      if (all.put(new Cell(id, time, column), text(column, value)) != null) {
                        throw new AssertionError("Two devices are " + id);
                      }
                    });
              });
    }
    return all;
  }

  int deletes() {
    return deletes;
  }

  Change apply(String record) {
    Change change = parser.parse(record.getBytes(UTF_8));
    copy.apply(change);
    deletes += change instanceof Delete ? 1 : 0;
    return change;
  }

  List<String> id(Device device) {
    return device.table() == null
        ? List.of(device.path())
        : tagOrder.stream().map(device.tags()::get).toList();
  }

  private static String text(String column, Object value) {
    return switch (column) {
      case "c_blob" -> "0x" + HexFormat.of().formatHex(Base64.getDecoder().decode((String) value));
      case "c_date" -> LocalDate.ofEpochDay((Long) value).toString();
      default -> value.toString();
    };
  }
}

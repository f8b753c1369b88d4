package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.testing.servers.IotdbClient;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.record.Tablet.ColumnCategory;
import org.apache.tsfile.write.schema.MeasurementSchema;

/** The workload of the recipes: a tree database and the table {@code pump}, of two regions each. */
final class RecipeData {
  static final String ATTRIBUTE = "maker";

  /** Stands for a cell that a copy has, with no value. */
  static final String NULL = "NULL";

  private static final long SPECIAL_TIME = 900;
  private static final List<Double> SPECIAL_FLOATS =
      List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0);

  /** A field of each type. */
  enum Field {
    OK("BOOLEAN"),
    RPM("INT32"),
    TOTAL("INT64"),
    TEMP("FLOAT"),
    FLOW("DOUBLE"),
    NOTE("TEXT"),
    STATE("STRING"),
    SEEN("TIMESTAMP"),
    SERVICED("DATE"),
    FRAME("BLOB");

    private final String type;

    Field(String type) {
      this.type = type;
    }

    String column() {
      return name().toLowerCase(Locale.ROOT);
    }

    private String literal(int n) {
      return switch (this) {
        case OK -> String.valueOf(n % 3 == 0);
        case RPM -> String.valueOf(Integer.MAX_VALUE - n);
        case TOTAL -> String.valueOf(Long.MAX_VALUE - n);
        case TEMP -> n + ".1";
        case FLOW -> n + ".123456789012";
        case NOTE -> "'温度 \"it''s\" " + n + "'";
        case STATE -> n % 5 == 0 ? "''" : "'s" + n + "'";
        case SEEN -> String.valueOf(1_767_225_600_000L + n);
        case SERVICED -> "'" + LocalDate.of(1969, 1, 1).plusDays(37L * n) + "'";
        case FRAME -> "X'00ffc3%04x'".formatted(n);
      };
    }
  }

  private static final List<Field> ALL = List.of(Field.values());
  private static final List<String> DEVICES = List.of("p1", "p1.motor", "p2", "`p.\\E3`", "fan");
  private static final String ALIGNED = "p2";
  private static final List<String> TAGS =
      List.of("'a', '1'", "'a', '2'", "'b', '1'", "'b', null", "null, 'b'", "'null', ''");

  private final String treeDatabase;
  private final IotdbClient tree;
  private final IotdbClient table;
  private int written;

  /** Creates the databases, with rows that are flushed before any connector starts. */
  RecipeData(Scenario s) {
    treeDatabase = s.database;
    tree = s.closeAfter(s.node.tree());
    table = s.closeAfter(s.node.table(null));
    tree.execute("CREATE DATABASE " + treeDatabase + " WITH DATA_REGION_GROUP_NUM=2");
    DEVICES.forEach(this::createSeries);
    table.execute("CREATE DATABASE " + s.name + " WITH (data_region_group_num=2)");
    table.execute("USE " + s.name);
    table.execute(
        "CREATE TABLE pump(line STRING TAG, unit STRING TAG, %s STRING ATTRIBUTE, %s)"
            .formatted(ATTRIBUTE, definitions(" FIELD")));
    for (long time : List.of(-5L, 1L, 1_767_225_600_000L)) {
      insert(time, ALL, List.of());
    }
    assertThat(s.node.walFolders(treeDatabase)).as("tree regions").hasSize(2);
    assertThat(s.node.walFolders(s.name)).as("table regions").hasSize(2);
    tree.execute("FLUSH");
  }

  /** New rows, overwrites, and partial rows that leave columns out or give them null. */
  void write() {
    for (long time = 1; time <= 6; time++) {
      insert(time, ALL, List.of());
    }
    insert(2, ALL, List.of());
    insert(3, List.of(Field.FLOW, Field.RPM), List.of());
    insert(4, List.of(Field.NOTE), List.of(Field.RPM, Field.FRAME));
    insert(7, List.of(Field.TEMP), List.of(Field.OK));
    insert(7, List.of(Field.TOTAL), List.of(Field.TEMP));
    table.execute(
        "INSERT INTO pump(time, line, unit, %s, rpm) VALUES (8, 'a', '1', 'acme', 8)"
            .formatted(ATTRIBUTE));
  }

  /** Deletes of each kind. Then every device is written again at a time that all have lost. */
  void delete() {
    for (String statement :
        List.of(
            "DELETE FROM %1$s.p1.rpm WHERE time >= 2 AND time <= 3",
            "DELETE FROM %1$s.p1.* WHERE time < 2",
            "DELETE FROM %1$s.*.t* WHERE time = 4",
            "DELETE FROM %1$s.**.note, %1$s.`p.\\E3`.ok WHERE time > 5",
            "DELETE TIMESERIES %1$s.p1.motor.state",
            "DELETE FROM %1$s.** WHERE time = 5")) {
      requireEffect(tree, statement.formatted(treeDatabase));
    }
    tree.execute("CREATE TIMESERIES " + treeDatabase + ".p1.motor.state STRING");
    for (String condition :
        List.of(
            "line = 'a' AND unit = '2' AND time <= 2",
            "unit IS NULL AND time >= 6",
            "line = 'null' AND time = 3 OR unit = '1' AND time = 4",
            "time = 5")) {
      requireEffect(table, "DELETE FROM pump WHERE " + condition);
    }
    requireEffect(table, "ALTER TABLE pump DROP COLUMN seen");
    insert(5, List.of(Field.RPM, Field.STATE), List.of());
  }

  /** Writes NaN, the infinities and -0.0 as {@code flow} of one device in each model. */
  void writeSpecialFloats() {
    int rows = SPECIAL_FLOATS.size();
    Tablet series =
        new Tablet(
            treeDatabase + "." + ALIGNED,
            List.of(new MeasurementSchema("flow", TSDataType.DOUBLE)),
            rows);
    Tablet pumps =
        new Tablet(
            "pump",
            List.of("line", "flow"),
            List.of(TSDataType.STRING, TSDataType.DOUBLE),
            List.of(ColumnCategory.TAG, ColumnCategory.FIELD),
            rows);
    for (int row = 0; row < rows; row++) {
      for (Tablet tablet : List.of(series, pumps)) {
        tablet.addTimestamp(row, SPECIAL_TIME + row);
        tablet.addValue("flow", row, SPECIAL_FLOATS.get(row));
      }
      pumps.addValue(row, "line", "b");
    }
    tree.insert(series);
    table.insert(pumps);
  }

  /** The fields of both databases, as SELECT gives them. */
  Map<Cell, String> select() {
    Map<Cell, String> cells = new HashMap<>(Select.tree(tree, treeDatabase));
    cells.putAll(Select.pumps(table));
    cells.keySet().removeIf(cell -> cell.column().equals(ATTRIBUTE));
    return cells;
  }

  /** What a sink's {@code JsonConverter} makes of cells whose special floats were nullified. */
  static Map<Cell, String> asJsonConverterReads(Map<Cell, String> selected) {
    Map<String, String> changes =
        Map.of("NaN", NULL, "Infinity", NULL, "-Infinity", NULL, "-0.0", "0.0");
    assertThat(selected.values()).containsAll(changes.keySet());
    Map<Cell, String> cells = new HashMap<>(selected);
    cells.replaceAll((cell, value) -> changes.getOrDefault(value, value));
    return cells;
  }

  /** The cells of a row of {@code pump} that has {@code line}, {@code unit} and {@code time}. */
  static Map<Cell, String> pumpCells(Map<String, String> row) {
    Map<String, String> fields = new HashMap<>(row);
    List<String> tags = Arrays.asList(fields.remove("line"), fields.remove("unit"));
    long time = Long.parseLong(fields.remove("time"));
    return fields.keySet().stream()
        .collect(Collectors.toMap(column -> new Cell(tags, time, column), fields::get));
  }

  private void requireEffect(IotdbClient client, String delete) {
    int before = select().size();
    client.execute(delete);
    assertThat(select()).as(delete).hasSizeLessThan(before);
  }

  private void createSeries(String device) {
    String path = treeDatabase + "." + device;
    if (device.equals(ALIGNED)) {
      tree.execute("CREATE ALIGNED TIMESERIES " + path + "(" + definitions("") + ")");
    } else {
      ALL.forEach(f -> tree.execute("CREATE TIMESERIES " + path + "." + f.column() + " " + f.type));
    }
  }

  private static String definitions(String category) {
    return ALL.stream()
        .map(field -> field.column() + " " + field.type + category)
        .collect(Collectors.joining(", "));
  }

  /** Writes one row of every device, with values that no other row has. */
  private void insert(long time, List<Field> set, List<Field> nulls) {
    String columns =
        Stream.concat(set.stream(), nulls.stream())
            .map(Field::column)
            .collect(Collectors.joining(", "));
    for (String device : DEVICES) {
      tree.execute(
          "INSERT INTO %s.%s(time, %s) %s VALUES (%d, %s)"
              .formatted(
                  treeDatabase,
                  device,
                  columns,
                  device.equals(ALIGNED) ? "ALIGNED" : "",
                  time,
                  values(set, nulls)));
    }
    for (String tags : TAGS) {
      table.execute(
          "INSERT INTO pump(time, line, unit, %s) VALUES (%d, %s, %s)"
              .formatted(columns, time, tags, values(set, nulls)));
    }
  }

  private String values(List<Field> set, List<Field> nulls) {
    written++;
    List<String> literals = new ArrayList<>();
    set.forEach(field -> literals.add(field.literal(written)));
    nulls.forEach(field -> literals.add("null"));
    return String.join(", ", literals);
  }
}

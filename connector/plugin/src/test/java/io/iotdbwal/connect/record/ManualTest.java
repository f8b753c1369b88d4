package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static io.iotdbwal.connect.record.Published.parse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.DataType;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's examples are records that the connector makes. */
class ManualTest {
  private static final Path PAGE = Path.of(System.getProperty("iotdbwal.root"), "docs/records.md");
  private static final Pattern EXAMPLE = Pattern.compile("```json\n(.*?)```", Pattern.DOTALL);

  @Test
  void everyExampleIsPublished(@TempDir Path temp) throws Exception {
    TabletEntry insert =
        new TabletEntry("pump")
            .times(1767225600000L, 1767225601000L)
            .tag("line", "a", "b")
            .field("rpm", DataType.INT32, 900, null);
    Wire delete = Entries.header(11, 2003, 2).zvar(1).i8(0).i64(0).i64(5).vstr("pump");
    delete.i8(1).deviceId("pump", "a").zvar(1).vstr("rpm");
    Path table = node(temp, "plant", insert.bytes(1), delete.bytes());
    List<SourceRecord> records =
        Published.of(node(temp, "root.sg", Entries.treeDelete(1, "root.sg.d1.*", 0, 5)));
    for (String format : List.of("row", "point", "tablet", "flat")) {
      records.addAll(Published.of(table, "record.format=" + format));
    }
    records.addAll(Published.of(table, "record.types=true"));

    List<JsonNode> examples =
        EXAMPLE.matcher(Files.readString(PAGE)).results().map(at -> parse(at.group(1))).toList();

    assertThat(examples).hasSize(7);
    assertThat(records.stream().map(record -> withoutNulls(json(record)))).containsAll(examples);
  }

  private static JsonNode withoutNulls(JsonNode node) {
    node.properties().removeIf(field -> field.getValue().isNull());
    node.forEach(ManualTest::withoutNulls);
    return node;
  }
}

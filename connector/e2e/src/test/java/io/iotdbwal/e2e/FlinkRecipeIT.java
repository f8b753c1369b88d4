package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.TopicReader;
import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The views of {@code flink.md} equal SELECT, while their jobs keep running. */
@Tag("recipes")
@ExtendWith(EndToEnd.class)
class FlinkRecipeIT {
  @TempDir Path dir;

  @Test
  void viewsFollowSelect(Scenario s) throws IOException {
    RecipeRun run = new RecipeRun(s, s.worker);
    run.startSource(Map.of());
    awaitBothTopics(s);
    RecipePage page =
        RecipePage.read("flink.md")
            .with("iotdb.root.sg", s.name + "." + s.database)
            .with("iotdb.plant.pump", s.name + "." + s.name + ".pump")
            .with("localhost:9092", s.broker.address());
    JavaProcess flink = start(s, String.join("", page.blocks("sql")));

    run.awaitSelect("the snapshot", () -> cells(flink));
    run.data.write();
    run.data.writeSpecialFloats();
    run.awaitSelect("inserts", () -> cells(flink));
    run.data.delete();
    run.awaitSelect("deletes", () -> cells(flink));
  }

  private static void awaitBothTopics(Scenario s) {
    Set<String> topics = new HashSet<>();
    try (TopicReader reader = s.broker.read(s.name + "\\..*")) {
      await("both data topics")
          .until(
              () -> {
                reader.drain(record -> topics.add(record.topic()));
                return topics.size() == 2;
              });
    }
  }

  private JavaProcess start(Scenario s, String sql) throws IOException {
    JavaProcess flink = s.servers.sandbox.process("flink");
    s.closeAfter(flink::kill);
    flink.start(
        List.of("-Xmx1g"),
        Checkout.thirdParty("flink", "classes")
            + File.pathSeparator
            + SandboxFiles.read(Checkout.thirdParty("flink", "classpath.txt")).trim(),
        "io.iotdbwal.testing.flink.FlinkViews",
        Files.writeString(dir.resolve("page.sql"), sql).toString(),
        "sg_cells",
        "pump");
    return flink;
  }

  /** Both views' cells. One that is in two rows has both values, and so equals nothing. */
  private static Map<Cell, String> cells(JavaProcess flink) {
    flink.requireRunning();
    Map<Cell, String> cells = new HashMap<>();
    for (Map<String, String> row : rows(flink, "sg_cells")) {
      String column = row.get("measurement");
      cells.merge(
          new Cell(List.of(row.get("device")), Long.parseLong(row.get("time")), column),
          asSelected(column, row.get("v")),
          (one, other) -> one + " and " + other);
    }
    for (Map<String, String> row : rows(flink, "pump")) {
      RecipeData.pumpCells(row)
          .forEach((cell, v) -> cells.merge(cell, v, (one, other) -> one + " and " + other));
    }
    return cells;
  }

  /** Replays the changelog that {@code FlinkViews} has printed for a view. */
  private static List<Map<String, String>> rows(JavaProcess flink, String view) {
    List<Map<String, String>> rows = new ArrayList<>();
    for (String line : flink.log().lines().toList()) {
      if (line.startsWith(view + " ") && line.endsWith(" ;")) {
        List<String> words = List.of(line.split(" "));
        Map<String, String> row = new HashMap<>();
        for (String cell : words.subList(2, words.size() - 1)) {
          String[] parts = cell.split("=", 2);
          row.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
        }
        if (words.get(1).equals("+")) {
          rows.add(row);
        } else if (!rows.remove(row)) {
          throw new IllegalStateException("Flink retracted a row that it never gave: " + line);
        }
      }
    }
    return rows;
  }

  private static String asSelected(String column, String json) {
    return switch (column) {
      case "frame" -> "0x" + HexFormat.of().formatHex(Base64.getDecoder().decode(json));
      case "serviced" -> LocalDate.ofEpochDay(Long.parseLong(json)).toString();
      default -> json;
    };
  }
}

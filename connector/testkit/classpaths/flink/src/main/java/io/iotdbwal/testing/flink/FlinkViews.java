package io.iotdbwal.testing.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * Runs a SQL script on a local Flink in streaming mode, and prints the changelogs of views for as
 * long as it runs. A line has the view, then {@code +} or {@code -}, then each cell that is not
 * null as {@code name=value}, URL-encoded, and last a semicolon, with spaces between them.
 */
public final class FlinkViews {
  private static final String LOOPBACK = "127.0.0.1";

  private FlinkViews() {}

  /** Takes the script's file, then the names of the views. */
  public static void main(String[] args) throws IOException {
    TableEnvironment flink =
        TableEnvironment.create(
            Configuration.fromMap(
                Map.of(
                    "parallelism.default", "2",
                    "rest.bind-address", LOOPBACK,
                    "jobmanager.bind-host", LOOPBACK,
                    "taskmanager.bind-host", LOOPBACK)));
    Pattern.compile(";\n")
        .splitAsStream(Files.readString(Path.of(args[0])))
        .forEach(flink::executeSql);
    List<CompletableFuture<?>> jobs = new ArrayList<>();
    for (String view : List.of(args).subList(1, args.length)) {
      TableResult result = flink.from(view).execute();
      List<String> columns = result.getResolvedSchema().getColumnNames();
      jobs.add(
          CompletableFuture.runAsync(
              () -> result.collect().forEachRemaining(row -> print(view, columns, row)),
              job -> new Thread(job, view).start()));
    }
    CompletableFuture.anyOf(jobs.toArray(CompletableFuture<?>[]::new)).join();
  }

  private static void print(String view, List<String> columns, Row row) {
    boolean added = row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER;
    StringJoiner line = new StringJoiner(" ", "", " ;").add(view).add(added ? "+" : "-");
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.getField(i);
      if (value != null) {
        String text =
            value instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : "" + value;
        line.add(columns.get(i) + "=" + URLEncoder.encode(text, UTF_8));
      }
    }
    System.out.println(line);
  }
}

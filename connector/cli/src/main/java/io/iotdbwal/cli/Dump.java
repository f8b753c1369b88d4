package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.json.StreamingJsonConverter;
import io.iotdbwal.connect.task.FolderDump;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dump",
    description = {
      "Prints the records that the connector would publish.",
      "Each is one line of JSON with topic, key and value. Gap events are included, and heartbeats"
          + " and notifications are not. It only reads.",
      "For a DataNode's folder with snapshot.mode=initial or when_needed, it prints the snapshot:"
          + " every row that the data files and open memtables hold. Otherwise it prints the log."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:no gap", "2:bad use or unsupported input", "3:at least one gap"})
final class Dump implements Callable<Integer> {
  private static final int GAP = 3;

  private final Terminal terminal;

  @Mixin private final ConfigOptions options = new ConfigOptions();

  @Parameters(
      arity = "0..1",
      paramLabel = "PATH",
      description =
          "A DataNode's folder, a slot, a folder of WAL files, or one file. It wins over"
              + " iotdb.datanode.dir.")
  private @Nullable Path path;

  @Option(
      names = "--region",
      paramLabel = "FOLDER",
      description =
          "For files that were copied out of their folder: that folder's name, as in root.plant-1.")
  private @Nullable String region;

  Dump(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<String, String> settings = options.read();
    if (path == null && settings.isEmpty()) {
      throw new SetupException(
          "Name the DataNode's folder, a slot or a WAL file, as in: iotdb-wal dump data/datanode");
    }
    Path files = path != null && DumpFiles.areAt(path.toRealPath()) ? path.toRealPath() : null;
    if (files == null && region != null) {
      throw new SetupException(
          "--region is for WAL files that were copied out of their folder",
          "To dump one region of a DataNode, name its folder under wal/");
    }
    if (path != null && (files == null || !settings.containsKey(Keys.DATANODE_DIR))) {
      // Settings are trimmed, so the final "." protects a name that ends in a space.
      settings.put(Keys.DATANODE_DIR, path.toAbsolutePath().resolve(".").toString());
    }
    // errors.tolerance applies only to a worker.
    settings.remove("errors.tolerance");
    // A worker needs a slot for a snapshot, but a dump keeps no state.
    if (settings.getOrDefault(Keys.SLOT_MODE, "").equalsIgnoreCase("off")) {
      settings.remove(Keys.SLOT_MODE);
    }
    // A file's records are measured as its connector would. Others are measured as printed.
    if (!options.hasFile()) {
      settings.putIfAbsent("key.converter", StreamingJsonConverter.class.getName());
      boolean json =
          settings.getOrDefault(Keys.RECORD_ENCODING, "").trim().equalsIgnoreCase("json");
      settings.putIfAbsent(
          "value.converter", json ? "ByteArrayConverter" : StreamingJsonConverter.class.getName());
    }
    ConnectorConfig config = Settings.parse(settings);
    if (files == null) {
      return print(sink -> FolderDump.run(config, sink));
    }
    FileOrigin origin = FileOrigin.of(files, config.nodeFolders());
    List<FolderDump.Log> logs =
        new DumpFiles(origin, region, terminal::printWarning).find(files, config::publishes);
    if (origin.connector() != null) {
      settings.putIfAbsent("name", origin.connector());
    }
    return print(sink -> FolderDump.run(Settings.parse(settings), origin.node(), logs, sink));
  }

  private interface Records {
    /** Returns whether there was a gap. */
    boolean sendTo(FolderDump.Sink sink) throws IOException, InterruptedException;
  }

  private int print(Records records) throws IOException, InterruptedException {
    // Records that go to the terminal show the progress themselves.
    boolean showProgress = terminal.errIsTty() && !terminal.outIsTty();
    try (ProgressLine progress = new ProgressLine(terminal.err(), Time.SYSTEM, showProgress);
        RecordLines lines = new RecordLines(terminal.out())) {
      return records.sendTo(new Printer(lines, progress)) ? GAP : 0;
    } catch (CheckedOutput.PipeClosedException e) {
      return 0;
    }
  }

  private static final class Printer implements FolderDump.Sink {
    private final RecordLines lines;
    private final ProgressLine progress;
    private String place = "";
    private long records;

    Printer(RecordLines lines, ProgressLine progress) {
      this.lines = lines;
      this.progress = progress;
    }

    @Override
    public void accept(SourceRecord record) throws IOException {
      try {
        lines.write(record);
      } catch (SetupException e) {
        // Lost output ends the dump, whereas a region that cannot be read does not.
        throw new IOException(e);
      }
      records++;
      progress.update(this::status);
    }

    @Override
    public void region(Region region, int done, int total) {
      place = "Region " + (done + 1) + " of " + total;
      progress.update(this::status);
    }

    private String status() {
      return String.format(Locale.ROOT, "%s, %,d records", place, records);
    }
  }
}

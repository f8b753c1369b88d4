package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.format.Buffers;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.node.WalFileName;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;

/** The doctor's checks of the WAL files: that this user can open each, in a known format. */
final class FileChecks {
  private static final String TOPIC = "files";
  private static final String RUN_AS_OWNER = "Run the worker as the user that owns IoTDB's files";

  /** How many of each region's newest files are read in full. All would take too long. */
  private static final int READ_IN_FULL = 2;

  private final Findings findings;
  private final ConnectorConfig config;
  private final ProgressLine progress;
  private final Buffers buffers = new Buffers();
  private long files;
  private long replicated;
  private int format;
  private boolean tables;

  /**
   * What the files show about the server.
   *
   * @param replicated how many inserts without a search index were read
   * @param format the highest format among the regions' newest files, or 0
   * @param tables whether a region belongs to the table model
   */
  record Seen(long replicated, int format, boolean tables) {}

  FileChecks(Findings findings, ConnectorConfig config, ProgressLine progress) {
    this.findings = findings;
    this.config = config;
    this.progress = progress;
  }

  Seen run(DataNode node) {
    try {
      Set<Region> regions = node.regions(Disk.LOCAL).keySet();
      int published = 0;
      boolean sound = true;
      for (Region region : regions) {
        tables |= !region.database().startsWith("root.");
        DataNode.Folder folder =
            config.publishes(region.database()) ? node.list(Disk.LOCAL, region) : null;
        if (folder != null) {
          published++;
          sound &= check(region, folder);
        }
      }
      if (regions.isEmpty()) {
        findings.unchecked(TOPIC, "The node has no region yet", "Run again after the first write");
      } else if (published == 0) {
        findings.warn(
            TOPIC,
            "The filters leave out every database that the node has",
            "Check database.include.list and database.exclude.list, which match whole names");
      } else if (sound) {
        findings.ok(TOPIC, "All can be read. Regions: " + published + ". Files: " + files);
      }
    } catch (IOException | SetupException e) {
      findings.fail(TOPIC, e, RUN_AS_OWNER);
    }
    return new Seen(replicated, format, tables);
  }

  /** Stops at the region's first failure, since its other files tend to share it. */
  private boolean check(Region region, DataNode.Folder folder) throws IOException {
    boolean sound = true;
    int age = 0;
    for (WalFileName name : folder.files().descendingMap().values()) {
      progress.update(() -> files + " files checked");
      Path path = folder.path().resolve(name.toString());
      try (OpenFile file = Disk.LOCAL.open(path)) {
        new WalFileReader(file, region.database(), buffers).refresh();
      } catch (NoSuchFileException e) {
        continue; // IoTDB has deleted or renamed it since the listing.
      } catch (UnsupportedWalException e) {
        findings.fail(
            TOPIC,
            Text.quote(path) + " would stop the task: " + e.getMessage(),
            "If an older IoTDB wrote it, FLUSH until it is deleted. Else leave its database out");
        return false;
      }
      files++;
      if (age < READ_IN_FULL) {
        FileReport report = FileReport.of(path, region.database(), age == 0, buffers);
        replicated += report.replicated();
        format = Math.max(format, age == 0 ? report.format() : 0);
        if (!report.state().isSound()) {
          findings.warn(
              TOPIC,
              Text.quote(path) + " is " + report.describe(),
              "Run inspect for the other files, and see docs/runbook.md");
          sound = false;
        }
      }
      age++;
    }
    return sound;
  }
}

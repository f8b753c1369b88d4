package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.NodeFolders;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for the first start of a DataNode, so that pin can be started before it. */
final class NodeWait {
  private static final Logger LOG = LoggerFactory.getLogger(NodeWait.class);

  /** A node has its identity before it serves clients, and so before its first WAL file. */
  private static final long CHECK_MILLIS = 100;

  private static final long REPEAT_MILLIS = 60_000;

  private final ConnectorConfig config;
  private final Disk disk;
  private final Time time;
  private boolean announced;
  private long reportedAt;

  NodeWait(ConnectorConfig config, Disk disk, Time time) {
    this.config = config;
    this.disk = disk;
    this.time = time;
  }

  DataNode await() throws IOException, InterruptedException {
    DataNode node = look();
    while (node == null) {
      TimeUnit.MILLISECONDS.sleep(CHECK_MILLIS);
      node = look();
    }
    return node;
  }

  /**
   * Null while the node may be yet to start.
   *
   * @throws SetupException for a mistake that no start would end
   */
  @Nullable DataNode look() throws IOException {
    // Listed first: a node that had a region then must have its identity afterwards.
    boolean hasRun = hasRegion(config.nodeFolders());
    try {
      return config.dataNode(disk);
    } catch (SetupException e) {
      if (hasRun || !e.fitsNewNode()) {
        throw e;
      }
      report(e);
      return null;
    }
  }

  private boolean hasRegion(NodeFolders folders) throws IOException {
    for (Path walDir : folders.walDirs()) {
      try {
        if (disk.list(walDir).stream().anyMatch(name -> name.matches("(?s).+-\\d+"))) {
          return true;
        }
      } catch (NoSuchFileException | NotDirectoryException e) {
        // Opening the node says what is missing.
      }
    }
    return false;
  }

  private void report(SetupException missing) {
    long now = time.monotonicMillis();
    if (!announced) {
      LOG.info(
          "Waiting for a new DataNode to write its identity to {}",
          Text.quote(config.nodeFolders().systemFile()));
      announced = true;
      reportedAt = now;
    } else if (now - reportedAt >= REPEAT_MILLIS) {
      LOG.warn(
          "Still waiting, and keeping no WAL. {}. If the DataNode is running, check"
              + " iotdb.datanode.dir, iotdb.system.dir and the mount",
          missing.problem());
      reportedAt = now;
    }
  }
}

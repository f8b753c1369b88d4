package io.iotdbwal.bench;

import io.iotdbwal.node.WalFileName;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A DataNode folder of hard links to WAL files that a real IoTDB wrote. Every region has sealed
 * files and then an empty live one.
 *
 * @param home the folder that holds {@code datanode/}
 * @param region the folder of the first region
 */
record RecordedBacklog(Workload workload, Path home, Path region, Tally expected) {
  /** Longer than the delay after which an idle IoTDB writes its pending batch. */
  private static final Duration WAL_DELAY = Duration.ofMillis(1500);

  private static final List<String> IDENTITY =
      List.of(
          "datanode/system/system.properties", "confignode/system/confignode-system.properties");

  /** Loads a workload and keeps its WAL. The node's periodic clean-up must be off. */
  static RecordedBacklog ingest(IotdbNode node, Workload workload, Path home) {
    Loader.load(node, workload);
    Wait.pause(WAL_DELAY);
    List<Path> folders = node.walFolders(workload.database());
    if (folders.size() != 1) {
      throw new SandboxException(workload.database() + " should have one region: " + folders);
    }
    Path live = folders.get(0);
    Path region = create(home, node.dataDir().resolve("..")).resolve(live.getFileName());
    List<WalFileName> written = names(live);
    written.forEach(name -> link(region, name, live, name));
    // This seals the last file, deletes all of them, and leaves a TsFile for subscriptions.
    try (IotdbClient client = node.tree()) {
      Wait.until(
          "IoTDB to seal its WAL",
          () -> {
            client.execute("FLUSH");
            return names(live).size() == 1 && size(live, last(names(live))) < 16;
          });
    }
    WalFileName empty = last(names(live));
    if (empty.version() > last(written).version()) {
      link(region, empty, live, empty);
    }
    return new RecordedBacklog(workload, home, region, workload.expected());
  }

  /** The sealed files of a region, in order. */
  static List<WalFileName> sealed(Path region) {
    List<WalFileName> names = names(region);
    return names.subList(0, names.size() - 1);
  }

  Path dataNode() {
    return home.resolve("datanode");
  }

  /** The bytes on disk of the first region. */
  long bytes() {
    return names(region).stream().mapToLong(name -> size(region, name)).sum();
  }

  /**
   * The same files again and again in one region, with consecutive version ids and search indexes.
   */
  RecordedBacklog repeated(int copies) {
    Path otherHome = home.resolveSibling(home.getFileName() + "-x" + copies);
    Path folder = otherHome.resolve("datanode/wal").resolve(region.getFileName());
    if (!Files.exists(otherHome)) {
      create(otherHome, home);
      WalFileName live = last(names(region));
      for (int copy = 0; copy < copies; copy++) {
        for (WalFileName name : copy == copies - 1 ? names(region) : sealed(region)) {
          WalFileName shifted =
              new WalFileName(
                  name.version() + copy * live.version(),
                  name.startIndex() + copy * live.startIndex(),
                  name.indexed());
          link(folder, shifted, region, name);
        }
      }
    }
    return new RecordedBacklog(workload, otherHome, folder, expected.times(copies));
  }

  /** The same files in each of many regions. */
  RecordedBacklog spread(int regions) {
    Path otherHome = home.resolveSibling(home.getFileName() + "-in" + regions);
    Path wal = create(otherHome, home);
    for (int id = 1; id <= regions; id++) {
      for (WalFileName name : names(region)) {
        link(wal.resolve(workload.database() + "-" + id), name, region, name);
      }
    }
    Path first = wal.resolve(workload.database() + "-1");
    return new RecordedBacklog(workload, otherHome, first, expected.times(regions));
  }

  /** Copies the system properties of {@code model} into a new home, and returns its WAL folder. */
  private static Path create(Path home, Path model) {
    try {
      for (String file : IDENTITY) {
        Files.createDirectories(home.resolve(file).getParent());
        Files.copy(model.resolve(file), home.resolve(file));
      }
      return home.resolve("datanode/wal");
    } catch (IOException e) {
      throw new SandboxException("Cannot create " + home, e);
    }
  }

  private static void link(Path folder, WalFileName name, Path from, WalFileName existing) {
    try {
      Files.createDirectories(folder);
      Files.createLink(folder.resolve(name.toString()), from.resolve(existing.toString()));
    } catch (IOException e) {
      throw new SandboxException("Cannot link " + existing + " into " + folder, e);
    }
  }

  static List<WalFileName> names(Path folder) {
    List<String> names =
        SandboxFiles.list(folder).stream().map(file -> file.getFileName().toString()).toList();
    return List.copyOf(WalFileName.byVersion(names).values());
  }

  static long size(Path folder, WalFileName name) {
    return folder.resolve(name.toString()).toFile().length();
  }

  private static WalFileName last(List<WalFileName> names) {
    return names.get(names.size() - 1);
  }
}

package io.iotdbwal.node;

import io.iotdbwal.format.Buffers;
import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.EntryType;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Tells IoTConsensus from the protocols whose logs cannot be followed.
 *
 * <p>Only the ConfigNode stores a cluster's protocol, so elsewhere it must be told from its traces.
 * IoTConsensusV2 names its WAL folders alike and gives no write a search index, so all its inserts
 * look like those that an IoTConsensus follower receives.
 */
public final class Consensus {
  /** IoTDB's setting for the consensus protocol of data regions. */
  public static final String PROTOCOL_KEY = "data_region_consensus_protocol_class";

  /** The only protocol whose WAL can be followed. */
  public static final String IOT_CONSENSUS = "org.apache.iotdb.consensus.iot.IoTConsensus";

  private static final String GROUPS = "consensus/data_region";
  private static final Pattern RATIS_GROUP = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}+){4}");

  /** How far IoTConsensus has replicated to a peer: {@code <node id>-<search index>}. */
  private static final Pattern PEER_PROGRESS = Pattern.compile("\\d+-\\d+");

  /**
   * Folders under the system folder that only IoTConsensusV2 puts anything in: each region's
   * deletes, and what it receives from each peer.
   */
  private static final List<String> V2_FOLDERS =
      List.of("pipe/consensus/deletion", "pipe/consensus/receiver");

  private static final int FILES_TRIED = 2;
  private static final int ENTRIES_TRIED = 1000;

  private Consensus() {}

  /**
   * Looks for any sign of another protocol. A node without regions may show none yet.
   *
   * @throws SetupException naming the protocol
   */
  public static void refuseOthers(Disk disk, DataNode node) throws IOException {
    String stated = node.configNode().getProperty(PROTOCOL_KEY);
    if (stated != null && !stated.equals(IOT_CONSENSUS)) {
      throw unsupported("The cluster's data regions use " + Text.quote(stated));
    }
    for (String group : NodeFiles.namesIn(disk, node.dir().resolve(GROUPS))) {
      if (RATIS_GROUP.matcher(group).matches()) {
        throw unsupported("The DataNode's data regions use Ratis");
      }
    }
    if (stated == null) {
      refuseV2Folders(disk, node);
      refuseOwnSetting(disk, node);
    }
  }

  /** Whether anything on the node's disk shows that it uses IoTConsensus. */
  public static boolean isConfirmed(Disk disk, DataNode node) throws IOException {
    if (node.hasConfigNode() || hasPeerProgress(disk, node)) {
      return true;
    }
    for (Region region : node.regions(disk).keySet()) {
      DataNode.Folder folder = node.list(disk, region);
      if (folder == null) {
        continue;
      }
      for (WalFileName name :
          folder.files().descendingMap().values().stream().limit(FILES_TRIED).toList()) {
        if (name.startIndex() > 0
            || isConfirmedBy(disk, region, folder.path().resolve(name.toString()))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a file's first entries have a separator or an index, which no other protocol logs. */
  public static boolean isConfirmedBy(Disk disk, Region region, Path walFile) throws IOException {
    try (OpenFile file = disk.open(walFile)) {
      WalFileReader reader = new WalFileReader(file, region.database(), new Buffers());
      for (int i = 0; i < ENTRIES_TRIED; i++) {
        Entry entry = reader.next(0);
        if (entry == null) {
          return false;
        }
        if (entry.type() == EntryType.SEPARATOR || entry.searchIndex() != Entry.NO_INDEX) {
          return true;
        }
      }
      return false;
    } catch (CorruptWalException | UnsupportedWalException | FileSystemException e) {
      return false; // Replay reports what is wrong with the file.
    }
  }

  static SetupException unsupported(String problem) {
    return new SetupException(
        problem, "Only IoTConsensus keeps a log that can be followed: see " + PROTOCOL_KEY);
  }

  private static void refuseV2Folders(Disk disk, DataNode node) throws IOException {
    // The folder of deletes stays in the default place when dn_system_dir is set.
    for (Path system : List.of(node.folders().systemDir(), node.dir().resolve("system"))) {
      for (String name : V2_FOLDERS) {
        Path folder = system.resolve(name);
        if (!NodeFiles.namesIn(disk, folder).isEmpty()) {
          throw unsupported(
              "The DataNode's data regions use IoTConsensusV2, which alone fills "
                  + Text.quote(folder));
        }
      }
    }
  }

  /**
   * A DataNode takes the ConfigNode's protocol whatever its own file says, so traces count more.
   */
  private static void refuseOwnSetting(Disk disk, DataNode node) throws IOException {
    Path file = node.dir().resolve("../../conf/iotdb-system.properties").normalize();
    Properties settings;
    try {
      settings = NodeFiles.load(disk, file);
    } catch (FileSystemException | SetupException e) {
      return; // The connector needs no access to this file.
    }
    String own = settings == null ? "" : settings.getProperty(PROTOCOL_KEY, "").strip();
    if (!own.isEmpty() && !own.equals(IOT_CONSENSUS) && !isConfirmed(disk, node)) {
      throw unsupported(Text.quote(file) + " gives the data regions " + Text.quote(own));
    }
  }

  private static boolean hasPeerProgress(Disk disk, DataNode node) throws IOException {
    Path groups = node.dir().resolve(GROUPS);
    for (String group : NodeFiles.namesIn(disk, groups)) {
      if (NodeFiles.namesIn(disk, groups.resolve(group)).stream()
          .anyMatch(PEER_PROGRESS.asMatchPredicate())) {
        return true;
      }
    }
    return false;
  }
}

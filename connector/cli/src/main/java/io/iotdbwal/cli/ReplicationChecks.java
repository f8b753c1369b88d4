package io.iotdbwal.cli;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.owner.FormerOwner;
import io.iotdbwal.connection.RegionPrivilege;
import io.iotdbwal.connection.Server;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Checks whether {@code replicated.inserts} suits the cluster, the slot and the other settings. */
final class ReplicationChecks {
  private static final String TOPIC = "replication";
  private static final String FACTOR = "data_replication_factor";
  private static final String OWNER = Keys.REPLICATED_INSERTS + "=owner";

  private final Findings findings;
  private final ConnectorConfig config;

  ReplicationChecks(Findings findings, ConnectorConfig config) {
    this.findings = findings;
    this.config = config;
  }

  /**
   * For a connector without owners.
   *
   * @param replicated counts the inserts seen in the log that another replica accepted
   * @param live what IoTDB says of itself, which wins over its file
   */
  void replicas(long replicated, @Nullable ServerConfig file, @Nullable Server live) {
    Double factor = file == null ? null : file.number(FACTOR, 1);
    if (live != null) {
      factor = (double) live.dataReplicationFactor();
    }
    boolean several = replicated > 0 || (factor != null && factor > 1);
    if (config.skipsReplicatedInserts() && (several || factor == null)) {
      recommendOwners(
          "Under skip, two writes of one cell can arrive in either order, each delete comes once"
              + " from each replica, and a lost disk loses data with no gap event");
    } else if (several) {
      recommendOwners(
          (replicated > 0 ? "The log holds inserts from other replicas" : FACTOR + " is above 1")
              + ", so a connector on each DataNode would publish each change several times");
    } else if (factor == null) {
      findings.unchecked(
          TOPIC,
          FACTOR + " is unknown. The newest files hold no insert from another replica",
          ServerConfig.HOW_TO_NAME);
    } else {
      findings.ok(TOPIC, FACTOR + " is 1");
    }
  }

  private void recommendOwners(String problem) {
    findings.warn(
        TOPIC,
        problem,
        "Set %s and snapshot.mode=when_needed%s on every DataNode: see docs/clusters.md"
            .formatted(OWNER, config.connection() == null ? ", with a connection to IoTDB," : ""));
  }

  /** For a connector without owners. Returns whether its slot lets it start. */
  boolean mayStart(DataNode node) throws IOException {
    SlotSettings slot = config.slot();
    SetupException refusal =
        FormerOwner.refusal(slot == null ? null : Slot.find(Disk.LOCAL, node, slot));
    if (refusal != null) {
      findings.fail(TOPIC, refusal.problem(), refusal.remedy().orElseThrow());
    }
    return refusal == null;
  }

  /** For a connector with owners. */
  void repairs() {
    if (config.resync(1).repairs()) {
      findings.ok(TOPIC, "One replica publishes each region, so every DataNode needs a connector");
      return;
    }
    String why = config.resync(1).whyNoResync();
    findings.warn(
        TOPIC,
        "A handover's gap would stay open, since "
            + (why == null ? "snapshot.mode is not when_needed" : why),
        why == null
            ? "Set snapshot.mode=when_needed, or run resync on the new owner after each handover"
            : "Change that and set snapshot.mode=when_needed, or repair each gap yourself");
  }

  /**
   * For a connector with owners, whose user may list the regions of every database that it
   * publishes today. An include list is taken to name all that it ever will.
   */
  void laterDatabases(Catalog catalog) {
    if (!config.originalsStrings().getOrDefault("database.include.list", "").isBlank()) {
      return;
    }
    for (boolean tableModel : new boolean[] {false, true}) {
      if (catalog.regions(tableModel) == null) {
        findings.warn(
            TOPIC,
            "The user may not run SHOW REGIONS for %s databases, so a new one would stall"
                .formatted(tableModel ? "table" : "tree"),
            RegionPrivilege.remedy(tableModel) + ". Or set database.include.list");
      }
    }
  }
}

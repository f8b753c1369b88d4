package io.iotdbwal.connect.task;

import io.iotdbwal.change.Insert;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Consensus;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.source.SourceEvent;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a task from taking IoTConsensusV2's inserts for another replica's. A node shows its
 * protocol only once it has a region, which can be long after the task's start.
 */
final class ProtocolGuard {
  private static final Logger LOG = LoggerFactory.getLogger(ProtocolGuard.class);
  private static final long RECHECK_MILLIS = 600_000;

  private boolean confirmed;
  private long checkAt = Long.MIN_VALUE;

  /**
   * Looks at changes before they are published or left out.
   *
   * @throws io.iotdbwal.node.SetupException if the node turns out to use another protocol
   */
  void check(TaskContext context, Region region, SourceEvent.Changes changes) {
    confirmed |= changes.searchIndex() != SourceEvent.Changes.NO_INDEX;
    if (confirmed
        || !changes.isReplicated()
        || changes.changes().stream().noneMatch(Insert.class::isInstance)
        || context.time().monotonicMillis() < checkAt) {
      return;
    }
    try {
      Consensus.refuseOthers(context.disk(), context.node());
      confirmed = isConfirmed(context, region, changes);
    } catch (IOException e) {
      LOG.debug("Cannot look for the consensus protocol: {}", Text.quote(Text.describe(e)));
    }
    checkAt = context.time().monotonicMillis() + RECHECK_MILLIS;
    if (!confirmed && context.config().skipsReplicatedInserts()) {
      LOG.warn(
          "replicated.inserts=skip leaves out inserts of region {} that have no search index, but"
              + " nothing shows that another replica accepted them. Under IoTConsensusV2 no insert"
              + " has one, and no node would publish any. See that SHOW VARIABLES gives {} for"
              + " data regions",
          region,
          Consensus.IOT_CONSENSUS);
    }
  }

  private static boolean isConfirmed(
      TaskContext context, Region region, SourceEvent.Changes changes) throws IOException {
    Disk disk = context.disk();
    if (Consensus.isConfirmed(disk, context.node())) {
      return true;
    }
    // By now the slot may be alone in having the file.
    WalFile file =
        context
            .store(region)
            .list(changes.after().generation())
            .files()
            .get(changes.start().file());
    return file != null && Consensus.isConfirmedBy(disk, region, file.path());
  }
}

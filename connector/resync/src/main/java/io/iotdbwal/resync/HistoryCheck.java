package io.iotdbwal.resync;

import io.iotdbwal.io.FolderId;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.resync.StoredState.History;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tells whether a region's files hold data from before the log that is read. */
final class HistoryCheck {
  /** A file system's clock is coarser than the one that names TsFiles. */
  private static final long CLOCK_MARGIN_MILLIS = 1000;

  private HistoryCheck() {}

  static boolean finds(
      RegionContext region, History history, Scan scan, @Nullable Inventory previous, LogEnd log)
      throws IOException {
    Inventory now = scan.inventory();
    if (history == History.LEFT_OUT) {
      return !now.files().isEmpty()
          || (region.settings().startsAtLatest() && !scan.listing().unsealed().isEmpty());
    }
    Map<DataFileName, DataFile> added =
        now.newSince(Objects.requireNonNullElse(previous, Inventory.EMPTY));
    if (history != History.NONE_YET || added.isEmpty()) {
      return false;
    }
    // Another node's files come before any of this node's own.
    boolean first = previous == null || previous.files().isEmpty();
    long logCreatedAt = first ? logCreatedAt(region) : 0;
    return added.entrySet().stream()
        .anyMatch(
            each ->
                isFromAnotherLog(
                    each.getValue(),
                    each.getKey().time() < logCreatedAt - CLOCK_MARGIN_MILLIS,
                    log));
  }

  /** Compaction can make up a name's time, so an old name alone proves nothing. */
  private static boolean isFromAnotherLog(DataFile file, boolean oldName, LogEnd log) {
    if (file.replicated()) {
      return oldName || !log.checkpoint().index().unindexed();
    }
    return oldName
        && (file.searchIndex() < 0 ? file.marks().isEmpty() : file.searchIndex() > log.lastIndex());
  }

  /** In milliseconds since 1970, or 0 if the file system does not say. */
  private static long logCreatedAt(RegionContext region) throws IOException {
    DataNode.Folder folder = region.task().node.list(region.disk(), region.region());
    FolderId id = folder == null ? null : region.disk().identify(folder.path());
    return id == null || id.createdNanos() == FolderId.UNKNOWN
        ? 0
        : TimeUnit.NANOSECONDS.toMillis(id.createdNanos());
  }
}

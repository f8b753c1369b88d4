package io.iotdbwal.source;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each skip at once, and gathers adjacent ones into one {@link Gap}. */
public final class GapBuilder {
  private static final Logger LOG = LoggerFactory.getLogger(Gap.class);

  private final Region region;
  private final Position first;
  private final Deque<SkippedFile> details = new ArrayDeque<>();
  private final Set<SkippedFile.Cause> causes = EnumSet.noneOf(SkippedFile.Cause.class);
  private @Nullable Contents contents;
  private long skippedFiles;
  private long knownEntries;
  private long damagedThrough = -1;
  private boolean entriesUnknown;
  private @Nullable Long lostIndexes;

  public GapBuilder(Region region, Position first) {
    this.region = region;
    this.first = first;
  }

  public void add(SkippedFile file, @Nullable Throwable exception) {
    LOG.warn(
        "WAL gap in region {}: cause={} path={} version={} search_index_after={}"
            + " search_index_through={} from_entry={} to_entry={} entries={} error={}",
        region,
        file.cause().label(),
        file.path() == null ? null : Text.quote(file.path()),
        file.version(),
        file.searchIndexAfter(),
        file.searchIndexThrough(),
        file.fromEntry(),
        file.toEntry(),
        file.entries(),
        Text.quote(file.error()),
        exception);
    if (details.size() == Gap.MAX_DETAILS) {
      details.removeFirst();
    }
    details.addLast(file);
    causes.add(file.cause());
    if (file.contents() != null) {
      contents = contents == null ? file.contents() : contents.plus(file.contents());
    }
    // The slot evicts only files that IoTDB has deleted, and so no longer needs.
    if (file.cause() != SkippedFile.Cause.SLOT_LIMIT
        && file.cause() != SkippedFile.Cause.HANDOVER) {
      damagedThrough = Math.max(damagedThrough, file.version());
    }
    skippedFiles++;
    if (file.entries() == null) {
      entriesUnknown = true;
    } else {
      knownEntries += file.entries();
    }
  }

  /** Counts a run of files that is too long to log one by one. */
  public void addRun(SkippedFile.Cause cause, long fromVersion, long toVersion) {
    LOG.warn(
        "WAL gap in region {}: cause={} for every version from {} through {}",
        region,
        cause.label(),
        fromVersion,
        toVersion);
    skippedFiles += toVersion - fromVersion + 1;
    entriesUnknown = true;
  }

  public void discard(int fragments) {
    LOG.warn(
        "Discarding {} held fragments of region {}, from entry {} of version {}: a gap cuts their"
            + " request",
        fragments,
        region,
        first.entry(),
        first.file());
    knownEntries += fragments;
  }

  public void loseIndexes(long count) {
    lostIndexes = lostIndexes == null ? count : lostIndexes + count;
  }

  public Gap build(Position end) {
    return new Gap(
        first,
        end,
        skippedFiles,
        knownEntries,
        entriesUnknown,
        lostIndexes,
        List.copyOf(details),
        damagedThrough,
        Set.copyOf(causes),
        Written.UNKNOWN,
        contents);
  }
}

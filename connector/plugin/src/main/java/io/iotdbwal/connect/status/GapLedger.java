package io.iotdbwal.connect.status;

import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.connect.status.GapStore.Stored;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.Notification;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.ResyncReason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One region's open gaps. A gap stays open until a notification names it as repaired, or an
 * operator acknowledges it. Belongs to the task's thread, but for the methods that say otherwise.
 */
public final class GapLedger {
  private static final Logger LOG = LoggerFactory.getLogger(GapLedger.class);

  /** Beyond this many, the oldest become one summary. Each row that is too large is a gap. */
  private static final int MAX_GAPS = 100;

  private static final long RETRY_MILLIS = 1000;

  private final RegionIdentity region;
  private final @Nullable GapStore store;
  private final Time time;

  /** The keys of acknowledged gaps, from when the task has seen them. */
  private final Set<String> taken = new HashSet<>();

  private final Set<String> announced = ConcurrentHashMap.newKeySet();
  private final List<OpenGap> unannounced = new ArrayList<>();
  private final Set<String> causes = new HashSet<>();
  private Consumer<String> causeListener = cause -> {};
  private volatile Stored now;
  private Stored saved;
  private @Nullable Long failedAt;

  /** Acknowledged gaps. Any thread may run {@code delivered}, once every channel knows of them. */
  public record Acknowledgement(List<String> gaps, Runnable delivered) {}

  /**
   * Reads a region's gaps. With no {@code store}, nothing is kept.
   *
   * @param stored the counters in the region's stored offset
   */
  public static GapLedger open(
      RegionIdentity region, @Nullable GapStore store, Totals stored, Time time)
      throws IOException {
    Stored kept = store == null ? Stored.EMPTY : store.read(region.region());
    return new GapLedger(region, store, kept, stored, time);
  }

  /** For a region whose gaps cannot be read yet. */
  public static GapLedger empty(RegionIdentity region, Time time) {
    return new GapLedger(region, null, Stored.EMPTY, Totals.NONE, time);
  }

  private GapLedger(
      RegionIdentity region, @Nullable GapStore store, Stored kept, Totals stored, Time time) {
    this.region = region;
    this.store = store;
    this.time = time;
    saved = kept;
    now = saved;
    List<OpenGap> gaps = new ArrayList<>(saved.gaps());
    long lastGapAt = saved.lastGapAt();
    if (stored.fileGap() > saved.counted()) {
      // With no earlier record, these are from before an upgrade, which must not page.
      lastGapAt = lastGapAt == 0 ? 0 : timeOfNewGap();
      addUnrecorded(gaps, OpenGap.unrecorded(region, stored.fileGap() - saved.counted()));
    }
    // Lower counters were reset, or were not stored before a crash. Neither repairs anything.
    set(stored.fileGap(), lastGapAt, gaps);
    save();
  }

  /** Adds a gap. {@code totals} include it. */
  public void add(Gap gap, Totals totals) {
    OpenGap found = OpenGap.of(region, gap, time.wallMillis());
    List<OpenGap> gaps = new ArrayList<>(now.gaps());
    if (gaps.stream().anyMatch(each -> isRepeatedBy(each, found))) {
      set(totals.fileGap(), now.lastGapAt(), gaps);
      return;
    }
    gaps.removeIf(each -> each.id().equals(found.id()));
    gaps.add(found);
    if (gaps.size() > MAX_GAPS) {
      summariseOldest(gaps);
    }
    set(totals.fileGap(), timeOfNewGap(), gaps);
  }

  /**
   * Closes the gaps that a notification names as repaired, or all once the region's drop is sent.
   */
  public void apply(Notification news) {
    List<OpenGap> gaps = new ArrayList<>(now.gaps());
    boolean dropped =
        news.reason() == ResyncReason.DROP && news.type() == Notification.Type.COMPLETED;
    gaps.removeIf(gap -> dropped || news.repairedGaps().contains(gap.id()));
    gaps.replaceAll(
        gap -> news.partlyRepairedGaps().contains(gap.id()) ? gap.afterPartialRepair() : gap);
    set(now.counted(), now.lastGapAt(), gaps);
  }

  /** Takes the region's acknowledgements. Each stays in the slot until it has been announced. */
  void takeAcknowledgements(Set<String> keys) throws IOException {
    List<OpenGap> gaps = new ArrayList<>(now.gaps());
    gaps.removeIf(gap -> announced.contains(gap.key()));
    set(now.counted(), now.lastGapAt(), gaps);
    save();
    for (OpenGap gap : gaps) {
      if (keys.contains(gap.key()) && taken.add(gap.key())) {
        unannounced.add(gap);
      }
    }
    for (String key : keys) {
      if (store != null && saved.gaps().stream().noneMatch(gap -> gap.key().equals(key))) {
        store.deleteAcknowledgement(region.region(), key);
        taken.remove(key);
        announced.remove(key);
      }
    }
  }

  /** What consumers have yet to be told of, or null. */
  public @Nullable Acknowledgement nextAcknowledgement() {
    // A gap that was found again meanwhile has another key, and is open.
    unannounced.removeIf(
        gap -> now.gaps().stream().noneMatch(each -> each.key().equals(gap.key())));
    if (unannounced.isEmpty()) {
      return null;
    }
    List<String> ids = unannounced.stream().map(OpenGap::id).toList();
    List<String> keys = unannounced.stream().map(OpenGap::key).toList();
    unannounced.clear();
    return new Acknowledgement(ids, () -> announced.addAll(keys));
  }

  /** The monotonic time at which there is something to announce or to store, or Long.MAX_VALUE. */
  public long dueAt() {
    if (!unannounced.isEmpty()) {
      return Long.MIN_VALUE;
    }
    return failedAt == null ? Long.MAX_VALUE : failedAt + RETRY_MILLIS;
  }

  /** A failure holds no record back. After a restart, the counters show what was not stored. */
  public void save() {
    Stored current = now;
    if (store == null || current.equals(saved)) {
      failedAt = null;
    } else if (failedAt == null || time.monotonicMillis() - failedAt >= RETRY_MILLIS) {
      try {
        store.write(region.region(), current);
        saved = current;
        failedAt = null;
      } catch (IOException e) {
        if (failedAt == null) {
          LOG.warn(
              "Cannot store the open gaps of region {}, so status and ack miss the latest: {}",
              region.region(),
              Text.quote(Text.describe(e)));
        }
        failedAt = time.monotonicMillis();
      }
    }
  }

  /**
   * Counts open gaps. Any thread may ask, and sees an acknowledgement even if the task is stuck.
   */
  public long count(Predicate<OpenGap> test) {
    Set<String> acknowledged = now.gaps().isEmpty() ? Set.of() : acknowledged();
    return now.gaps().stream()
        .filter(gap -> !acknowledged.contains(gap.key()) && test.test(gap))
        .mapToLong(OpenGap::count)
        .sum();
  }

  /** Milliseconds since 1970, or 0 if no gap is known. Any thread may ask. */
  public long lastGapAt() {
    return now.lastGapAt();
  }

  /** Tells a listener of each cause once, those of the gaps so far too. */
  public void onCause(Consumer<String> listener) {
    causeListener = listener;
    causes.forEach(listener);
  }

  int regionId() {
    return region.region().id();
  }

  private void set(long counted, long lastGapAt, List<OpenGap> gaps) {
    now = new Stored(StatusFiles.VERSION, counted, lastGapAt, gaps);
    for (OpenGap gap : gaps) {
      gap.causes().stream().filter(causes::add).forEach(causeListener);
    }
  }

  /** The alert needs the second to rise, even if the clock was set back. */
  private long timeOfNewGap() {
    long at = time.wallMillis();
    return at < now.lastGapAt() ? now.lastGapAt() + 1000 : at;
  }

  /** A gap that is found again after a crash must not page again while it is still open. */
  private boolean isRepeatedBy(OpenGap earlier, OpenGap found) {
    return earlier.id().equals(found.id())
        && earlier.skippedFiles() == found.skippedFiles()
        && !earlier.partlyRepaired()
        && !acknowledged().contains(earlier.key());
  }

  /** There is at most one summary, and it comes first. */
  private void addUnrecorded(List<OpenGap> gaps, OpenGap unrecorded) {
    boolean hasSummary = !gaps.isEmpty() && gaps.get(0).isSummary();
    OpenGap summary = hasSummary ? gaps.remove(0) : null;
    boolean open = summary != null && !acknowledged().contains(summary.key());
    gaps.add(0, summary != null && open ? summary.plus(region, unrecorded) : unrecorded);
  }

  /** An acknowledged gap is dropped, since the summary would open it again. */
  private void summariseOldest(List<OpenGap> gaps) {
    Set<String> acknowledged = acknowledged();
    OpenGap oldest = gaps.remove(0);
    if (!acknowledged.contains(oldest.key())) {
      OpenGap next = gaps.remove(0);
      gaps.add(0, acknowledged.contains(next.key()) ? oldest : oldest.plus(region, next));
    }
  }

  private Set<String> acknowledged() {
    try {
      return store == null ? Set.of() : store.acknowledged().getOrDefault(regionId(), Set.of());
    } catch (IOException e) {
      LOG.debug("Cannot look for acknowledgements, so the gaps count as open", e);
      return Set.of();
    }
  }
}

package io.iotdbwal.replay;

import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Succession.Tail;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.source.SourceEvent;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replays one region. It never blocks: when it has nothing, {@link #dueAt} says when to ask again
 * even if no file has changed.
 */
public final class WalSource implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(WalSource.class);

  /** A live file that is not sealed has no successor, so a busy tail need not list every time. */
  private static final long RELIST_MILLIS = 200;

  private static final long SMALL_BUFFER = 64 * 1024;

  private final Region region;
  private final WalStore source;
  private final ReplayContext context;
  private final Ledger ledger;
  private final ReadCursor cursor;
  private final Succession succession;
  private final RegionFiles files;
  private final RetrySchedule pace;

  private Tail tail = Tail.UNKNOWN;

  /** A failure to read the cursor's entry, in a file of this state. */
  private record Damage(long version, long entry, FileStamp stamp) {}

  public WalSource(Region region, WalStore source, ReplayContext context, Checkpoint from) {
    this.region = region;
    this.source = source;
    this.context = context;
    this.ledger = new Ledger(region, context.decoder(), from);
    this.cursor = ledger.cursor;
    this.succession = new Succession(region, ledger);
    this.files = new RegionFiles(region, source, context, cursor);
    this.pace = new RetrySchedule(context.settings(), context.time());
  }

  /**
   * The next step, or null if there is none now.
   *
   * @throws UnsupportedWalException at a file that can be neither read nor skipped
   */
  public @Nullable SourceEvent next() {
    if (ledger.hasStep() || !pace.begin()) {
      return ledger.poll();
    }
    try {
      boolean more = true;
      while (more && !ledger.hasStep()) {
        more = advance();
      }
    } catch (IOException e) {
      retry(e);
      ledger.closeGap();
    } catch (UnsupportedWalException e) {
      ledger.release();
      ledger.closeGap();
      if (!ledger.hasStep()) {
        CurrentFile current = files.current();
        Object file = current == null ? region : Text.quote(current.file.origin());
        throw new UnsupportedWalException("Cannot read " + file + ": " + e.getMessage(), e);
      }
    }
    return ledger.poll();
  }

  /** For a region that is left out: moves to its newest file without reading any. */
  public void skipToNewest() throws IOException {
    succession.skipTo(source.list(Long.MAX_VALUE));
  }

  /** Where to go on. Valid only after {@link #next} has returned null. */
  public Checkpoint progress() {
    return ledger.progress();
  }

  /** The monotonic time at which this has something to do by itself, or Long.MAX_VALUE. */
  public long dueAt() {
    return pace.dueAt();
  }

  /** Why reading cannot go on although something is left, or null. */
  public @Nullable String obstacle() {
    return pace.obstacle();
  }

  public long retries() {
    return pace.retries();
  }

  /** Failed attempts since the last one that got on. */
  public int retriesInARow() {
    return pace.inARow();
  }

  /** What is left to read, as a function that any thread may call later. */
  public Backlog.Probe backlog() {
    CurrentFile file = files.current();
    long bytesRead = file == null ? 0 : file.reader.bytesRead();
    return new Backlog.Probe(source, context.disk(), cursor.generation, cursor.file, bytesRead);
  }

  /** Describes a part of a step of the current file or of one just before it. */
  public SkippedFile describe(Cause cause, Position at, String error) {
    return files.describe(cause, at, error);
  }

  /** Whether this holds so much memory that it should be drained before another region is read. */
  public boolean isLoaded() {
    CurrentFile file = files.current();
    return ledger.hasStep()
        || (file != null && obstacle() == null && file.reader.buffered() > SMALL_BUFFER);
  }

  /** Lets other regions use this one's memory. */
  public void park() {
    CurrentFile file = files.current();
    if (file != null) {
      file.reader.park();
    }
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  /** Does one thing. False if nothing more can be done now. */
  private boolean advance() throws IOException {
    if (cursor.removed != 0) {
      files.close();
      return succession.resumeRemoved(files.relist()) ? moved() : rest(null);
    }
    CurrentFile file = files.current();
    if (file == null || file.stale) {
      file = files.open();
      return file == null ? absent() : enter(file.file.name());
    }
    Entry entry;
    boolean seeking = file.reader.entry() < cursor.entry;
    try {
      entry = file.reader.next(seeking ? 0 : context.settings().maxEntryBytes());
    } catch (CorruptWalException e) {
      return damaged(file, Cause.CORRUPT, e);
    } catch (EOFException e) {
      return damaged(file, Cause.TRUNCATED, e);
    }
    if (entry == null) {
      return atEnd(file);
    }
    if (entry.type().isChange() && file.isForeign(entry, cursor.fingerprint)) {
      return folderStartedAgain();
    }
    if (seeking) {
      cursor.recall(entry);
      return true;
    }
    return take(file, entry);
  }

  private boolean take(CurrentFile file, Entry entry) {
    if (entry.type().isChange() && !entry.hasBody()) {
      String error =
          "The entry has %d bytes, and wal.entry.max.bytes is %d"
              .formatted(entry.size(), context.settings().maxEntryBytes());
      long at = cursor.entry;
      ledger.reject(entry, file.skipped(Cause.OVERSIZED_ENTRY, files.listing(), at, at + 1, error));
      files.keepEvidence(file);
    } else {
      ledger.accept(entry);
    }
    tail = Tail.UNKNOWN;
    return moved();
  }

  private boolean enter(WalFileName name) throws IOException {
    if (cursor.startIndex != Checkpoint.UNKNOWN && cursor.startIndex != name.startIndex()) {
      return folderStartedAgain();
    }
    cursor.enter(name);
    return true;
  }

  /** The cursor's file is nowhere. */
  private boolean absent() throws IOException {
    Listing listing = files.listing();
    Listing.EvictedFile note = listing.released().get(cursor.file);
    WalFileName next = listing.after(cursor.file);
    if (note != null) {
      succession.passReleased(note, listing);
    } else if (next != null) {
      succession.passMissing(next);
    } else if (listing.end() != null) {
      succession.finish(listing.end(), tail);
    } else {
      return listing.isEmpty() ? rest(null) : onlyOlderFiles();
    }
    tail = Tail.UNKNOWN;
    return moved();
  }

  private boolean onlyOlderFiles() throws IOException {
    // A folder that is being deleted looks like this too, for a moment.
    if (pace.confirms(cursor.position())) {
      return folderStartedAgain();
    }
    return retry(new IOException("the folder has only older files"));
  }

  /** The files are another life's, and nothing kept what was left of ours. */
  private boolean folderStartedAgain() throws IOException {
    if (tail != Tail.UNKNOWN) {
      cursor.toFile(cursor.file + 1);
    }
    long generation = files.listing().generation();
    succession.finish(new Listing.Removal(Listing.RemovalEvidence.RECENT, -1, 1, generation), tail);
    tail = Tail.UNKNOWN;
    files.forget();
    return moved();
  }

  /** The file has no further whole entry, as far as it was seen. */
  private boolean atEnd(CurrentFile file) throws IOException {
    if (files.refresh(file)) {
      return true;
    }
    if (file.reader.entry() >= cursor.entry) {
      tail = Tail.of(file.reader);
    }
    if (files.isLive()) {
      if (tail == Tail.UNSEALED
          && !context.settings().finite()
          && !files.endsBeforeCursor()
          && pace.waitsUntil(files.listedAt() + RELIST_MILLIS)) {
        return waitAtTail(file);
      }
      files.relist();
      if (files.refresh(file)) {
        return true;
      }
    }
    if (file.replaced(context.disk(), files.listing())) {
      file.stale = true;
      return true;
    }
    if (!files.isLive()) {
      return pass(file);
    }
    boolean onlyOlder = files.endsBeforeCursor() && !files.listing().isEmpty();
    return onlyOlder ? onlyOlderFiles() : waitAtTail(file);
  }

  /** At the end of a file that will not grow again. */
  private boolean pass(CurrentFile file) throws IOException {
    WalFileReader reader = file.reader;
    if (reader.ended()) {
      succession.passEnded(file, files.listing());
      return leave();
    }
    if (reader.empty() && ledger.published() == 0) {
      // Missing successors do not explain a jump, unless this file was empty all along.
      WalFileName next = files.listing().after(cursor.file);
      if (next != null
          && next.startIndex() > cursor.startIndex
          && (next.version() == cursor.file + 1 || !file.seenLive)) {
        String jump = "the file is empty, but the start index jumps to " + next.startIndex();
        return damaged(file, Cause.MISSING, new EOFException(jump));
      }
      succession.passEmpty(reader.size(), file.seenLive || files.isNewest());
      return leave();
    }
    if (files.isNewest() && tail == Tail.UNSEALED) {
      cursor.toFile(cursor.file + 1);
      return leave();
    }
    String where = "the file ends in entry %d, at byte %d".formatted(reader.entry(), reader.size());
    return damaged(file, Cause.TRUNCATED, new EOFException(where));
  }

  private boolean waitAtTail(CurrentFile file) {
    file.seenLive = true;
    boolean clean = tail != Tail.UNKNOWN;
    if (ledger.holdsFragments()
        && (context.settings().finite() || (clean && pace.wasQuietForLong()))) {
      ledger.release();
    }
    return rest(clean ? null : "the live file ends in entry " + file.reader.entry());
  }

  private boolean damaged(CurrentFile file, Cause cause, IOException error) throws IOException {
    WalFileReader reader = file.reader;
    tail = Tail.UNKNOWN;
    if (files.refresh(file)) {
      return true;
    }
    boolean skipped = false;
    if (cause == Cause.CORRUPT && reader.entry() < cursor.entry) {
      // Damage before the position was reported when it was passed.
      file.unverified = false;
      skipped = reader.skipDamaged();
      if (skipped && reader.entry() <= cursor.entry) {
        return true;
      }
    }
    Listing listing = files.relist();
    FileStamp stamp = files.stamp(file);
    boolean repeated = pace.confirms(new Damage(cursor.file, cursor.entry, stamp));
    if (!(repeated || file.salvaging) || stamp.length() != reader.size()) {
      return retry(error);
    }
    // IoTDB leaves a file that it has repaired to nothing without a footer, so none will come.
    boolean emptied = reader.empty() && ledger.published() > 0;
    if (files.isNearLive() && !emptied) {
      return skipped ? retry(error) : rest(Text.describe(error));
    }
    if (cause == Cause.TRUNCATED && !file.salvaging) {
      file.salvaging = true;
      reader.salvage();
      return true;
    }
    ledger.releaseIfEndedBy(reader);
    boolean goesOn = skipped || (cause == Cause.CORRUPT && reader.skipDamaged());
    files.keepEvidence(file);
    succession.passDamaged(file, listing, file.salvaging ? Cause.TRUNCATED : cause, error, goesOn);
    return goesOn ? moved() : leave();
  }

  private boolean leave() throws IOException {
    if (!files.endsBeforeCursor()) {
      tail = Tail.UNKNOWN;
    }
    files.close();
    return moved();
  }

  private boolean moved() {
    pace.moved();
    return true;
  }

  private boolean rest(@Nullable String reason) {
    pace.rest(reason);
    ledger.closeGap();
    return false;
  }

  private boolean retry(IOException error) {
    String reason = Text.describe(error);
    long delay = pace.backOff(reason);
    LOG.warn(
        "Region {}: cannot read entry {} of version {}, retrying in {} ms: {}",
        region,
        cursor.entry,
        cursor.file,
        delay,
        Text.quote(reason));
    CurrentFile file = files.current();
    if (file != null) {
      file.stale = true;
    }
    // One retry is worth waiting for, since a run of damaged files then makes one event.
    if (pace.inARow() > 1) {
      ledger.closeGap();
    }
    return false;
  }
}

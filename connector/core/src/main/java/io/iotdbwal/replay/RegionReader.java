package io.iotdbwal.replay;

import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.Region;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.format.WalFileName;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import io.iotdbwal.replay.SkippedFile.Cause;
import io.iotdbwal.replay.Succession.Tail;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replays one region. It never blocks: when it has nothing, {@link #dueAt} says when to ask again
 * even if no file has changed.
 */
public final class RegionReader implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(RegionReader.class);

  /** A live file that is not sealed has no successor, so a busy tail need not list every time. */
  private static final long RELIST_MILLIS = 200;

  private static final int MAX_VANISHED = 3;
  private static final long SMALL_BUFFER = 64 * 1024;
  private static final long NEVER = Long.MAX_VALUE;

  private final Region region;
  private final RegionSource source;
  private final ReplayContext context;
  private final Ledger ledger;
  private final Cursor cursor;
  private final Succession succession;
  private final Retries retries;

  private Listing listing = Listing.NONE;
  private long listedAt;
  private @Nullable CurrentFile current;
  private boolean reopen;
  private boolean backingOff;
  private long dueAt = NEVER;
  private @Nullable Long quietSince;
  private @Nullable String obstacle;
  private Tail tail = Tail.UNKNOWN;

  /** A failure to read the cursor's entry, in a file of this state. */
  private record Damage(long version, long entry, FileStamp stamp) {}

  public RegionReader(Region region, RegionSource source, ReplayContext context, Progress from) {
    this.region = region;
    this.source = source;
    this.context = context;
    this.ledger = new Ledger(region, context.decoder(), from);
    this.cursor = ledger.cursor;
    this.succession = new Succession(region, ledger);
    this.retries = new Retries(context.settings());
  }

  /**
   * The next step, or null if there is none now.
   *
   * @throws UnsupportedWalException at a file that can be neither read nor skipped
   */
  public @Nullable Step next() {
    if (ledger.hasStep() || (backingOff && now() < dueAt)) {
      return ledger.poll();
    }
    backingOff = false;
    dueAt = NEVER;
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
        Object file = current == null ? region : Text.quote(current.file.origin());
        throw new UnsupportedWalException("Cannot read " + file + ": " + e.getMessage(), e);
      }
    }
    return ledger.poll();
  }

  /** For a region that is left out: moves to its newest file without reading any. */
  public void skipToNewest() throws IOException {
    listing = source.list(Long.MAX_VALUE);
    succession.skipTo(listing);
  }

  /** Where to go on. Valid only after {@link #next} has returned null. */
  public Progress progress() {
    return ledger.progress();
  }

  /** The monotonic time at which this has something to do by itself, or Long.MAX_VALUE. */
  public long dueAt() {
    return dueAt;
  }

  /** Why reading cannot go on although something is left, or null. */
  public @Nullable String obstacle() {
    return obstacle;
  }

  public long retries() {
    return retries.total();
  }

  /** Failed attempts since the last one that got on. */
  public int retriesInARow() {
    return retries.inARow();
  }

  /** What is left to read, as a function that any thread may call later. */
  public Backlog.Probe backlog() {
    long bytesRead = current == null ? 0 : current.reader.bytesRead();
    return new Backlog.Probe(source, context.disk(), cursor.generation, cursor.file, bytesRead);
  }

  /** Describes a part of a step of the current file or of one just before it. */
  public SkippedFile describe(Cause cause, Position at, String error) {
    WalFile file = listing.files().get(at.file());
    if (file == null && current != null && current.file.name().version() == at.file()) {
      file = current.file;
    }
    return new SkippedFile(
        cause,
        file == null ? null : file.origin(),
        at.file(),
        file == null ? null : file.name().startIndex(),
        listing.indexThrough(at.file()),
        at.entry(),
        at.entry(),
        0L,
        error);
  }

  /** Whether this holds so much memory that it should be drained before another region is read. */
  public boolean isLoaded() {
    return ledger.hasStep()
        || (current != null && obstacle == null && current.reader.buffered() > SMALL_BUFFER);
  }

  /** Lets other regions use this one's memory. */
  public void park() {
    if (current != null) {
      current.reader.park();
    }
  }

  @Override
  public void close() throws IOException {
    CurrentFile file = current;
    current = null;
    reopen = false;
    if (file != null) {
      file.close();
    }
  }

  /** Does one thing. False if nothing more can be done now. */
  private boolean advance() throws IOException {
    if (cursor.removed != 0) {
      close();
      relist();
      return succession.resumeRemoved(listing) ? moved() : rest(null);
    }
    CurrentFile file = current;
    if (file == null || reopen) {
      return open();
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
    return seeking ? recall(file, entry) : take(file, entry);
  }

  private boolean recall(CurrentFile file, Entry entry) throws IOException {
    if (entry.type().isChange()) {
      if (isForeign(file, entry)) {
        return folderStartedAgain();
      }
      cursor.recall(entry);
    }
    return true;
  }

  private boolean take(CurrentFile file, Entry entry) throws IOException {
    if (entry.type().isChange() && isForeign(file, entry)) {
      return folderStartedAgain();
    }
    if (entry.type().isChange() && !entry.hasBody()) {
      String error =
          "The entry has %d bytes, and wal.entry.max.bytes is %d"
              .formatted(entry.size(), context.settings().maxEntryBytes());
      ledger.reject(
          entry,
          file.skipped(Cause.OVERSIZED_ENTRY, listing, cursor.entry, cursor.entry + 1, error));
      keepEvidence(file);
    } else {
      ledger.accept(entry);
    }
    tail = Tail.UNKNOWN;
    return moved();
  }

  private boolean isForeign(CurrentFile file, Entry change) {
    boolean first = file.unverified;
    file.unverified = false;
    return first && cursor.fingerprint != 0 && cursor.fingerprint != change.fingerprint();
  }

  private boolean open() throws IOException {
    // A listing can miss a file that a roll is renaming, so absence takes two fresh ones.
    int absent = 0;
    for (int attempt = listing.generation() == cursor.generation ? 0 : 1; absent < 2; attempt++) {
      if (attempt > 0) {
        relist();
      }
      WalFile file = listing.files().get(cursor.file);
      CurrentFile opened = file == null ? null : CurrentFile.open(file, region, context);
      if (opened != null) {
        return enter(opened);
      }
      absent = file == null && attempt > 0 ? absent + 1 : 0;
      if (file != null && attempt >= MAX_VANISHED) {
        throw new NoSuchFileException(file.path().toString());
      }
    }
    if (current != null) {
      current = current.fromStart(region, context);
      reopen = false;
      return true;
    }
    return absent();
  }

  private boolean enter(CurrentFile opened) throws IOException {
    CurrentFile previous = current;
    current = opened;
    reopen = false;
    if (previous != null) {
      previous.close();
    }
    WalFileName name = opened.file.name();
    if (cursor.startIndex != Progress.UNKNOWN && cursor.startIndex != name.startIndex()) {
      return folderStartedAgain();
    }
    cursor.enter(name);
    return true;
  }

  /** The cursor's file is nowhere. */
  private boolean absent() throws IOException {
    Listing.Released note = listing.released().get(cursor.file);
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
    if (retries.confirms(cursor.position())) {
      return folderStartedAgain();
    }
    return retry(new IOException("the folder has only older files"));
  }

  /** The files are another life's, and nothing kept what was left of ours. */
  private boolean folderStartedAgain() throws IOException {
    if (tail != Tail.UNKNOWN) {
      cursor.toFile(cursor.file + 1);
    }
    succession.finish(new Listing.End(Listing.Witness.RECENT, -1, 1, listing.generation()), tail);
    tail = Tail.UNKNOWN;
    close();
    return moved();
  }

  /** The file has no further whole entry, as far as it was seen. */
  private boolean atEnd(CurrentFile file) throws IOException {
    WalFileReader reader = file.reader;
    if (refresh(file)) {
      return true;
    }
    if (reader.entry() >= cursor.entry) {
      tail = Tail.of(reader);
    }
    if (isNewest() && listing.end() == null) {
      if (tail == Tail.UNSEALED
          && !context.settings().finite()
          && now() < listedAt + RELIST_MILLIS) {
        dueAt = listedAt + RELIST_MILLIS;
        return tail(reader);
      }
      relist();
      if (refresh(file)) {
        return true;
      }
    }
    if (file.replaced(context.disk(), listing)) {
      reopen = true;
      return true;
    }
    if (isNewest() && listing.end() == null) {
      boolean onlyOlder = !listing.isEmpty() && listing.after(cursor.file - 1) == null;
      return onlyOlder ? onlyOlderFiles() : tail(reader);
    }
    if (reader.ended()) {
      succession.passEnded(file, listing);
      return leave();
    }
    if (reader.empty() && ledger.published() == 0) {
      Long through = listing.indexThrough(cursor.file);
      if (through != null && through > cursor.startIndex) {
        String jump = "the file is empty, but the start index jumps to " + through;
        return damaged(file, Cause.MISSING, new EOFException(jump));
      }
      succession.passEmpty(reader.size(), isNewest());
      return leave();
    }
    if (isNewest() && tail == Tail.UNSEALED) {
      cursor.toFile(cursor.file + 1);
      return leave();
    }
    String where = "the file ends in entry %d, at byte %d".formatted(reader.entry(), reader.size());
    return damaged(file, Cause.TRUNCATED, new EOFException(where));
  }

  private boolean refresh(CurrentFile file) throws IOException {
    boolean changed = file.reader.refresh();
    reopen = changed && file.reader.shrank();
    return changed;
  }

  /** Waits at the end of the live file. */
  private boolean tail(WalFileReader reader) {
    boolean clean = tail != Tail.UNKNOWN;
    if (ledger.holdsFragments()) {
      long since = quietSince == null ? now() : quietSince;
      quietSince = since;
      long until = since + context.settings().fragmentIdleMillis();
      if (context.settings().finite() || (clean && now() >= until)) {
        ledger.release();
      } else if (clean) {
        dueAt = Math.min(dueAt, until);
      }
    }
    return rest(clean ? null : "the live file ends in entry " + reader.entry());
  }

  private boolean damaged(CurrentFile file, Cause cause, IOException error) throws IOException {
    WalFileReader reader = file.reader;
    tail = Tail.UNKNOWN;
    if (refresh(file)) {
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
      reopen = skipped;
    }
    relist();
    FileStamp stamp = file.stamp(context.disk(), listing);
    boolean repeated = retries.confirms(new Damage(cursor.file, cursor.entry, stamp));
    if (!(repeated || file.salvaging) || stamp.length() != reader.size()) {
      return retry(error);
    }
    if (isNearLive()) {
      return skipped ? retry(error) : rest(Text.describe(error));
    }
    if (cause == Cause.TRUNCATED && !file.salvaging) {
      file.salvaging = true;
      reader.salvage();
      return true;
    }
    reopen = false;
    ledger.releaseIfEndedBy(reader);
    boolean goesOn = skipped || (cause == Cause.CORRUPT && reader.skipDamaged());
    keepEvidence(file);
    succession.passDamaged(file, listing, file.salvaging ? Cause.TRUNCATED : cause, error, goesOn);
    return goesOn ? moved() : leave();
  }

  private boolean isNewest() {
    return listing.after(cursor.file) == null;
  }

  private boolean isNearLive() {
    long live = context.settings().finite() ? cursor.file : cursor.file + 1;
    return listing.end() == null && listing.after(live) == null;
  }

  private boolean leave() throws IOException {
    if (!isNewest()) {
      tail = Tail.UNKNOWN;
    }
    close();
    return moved();
  }

  private boolean moved() {
    retries.succeeded();
    quietSince = null;
    obstacle = null;
    return true;
  }

  private boolean rest(@Nullable String reason) {
    if (reason == null) {
      retries.succeeded();
    }
    obstacle = reason;
    ledger.closeGap();
    return false;
  }

  private boolean retry(IOException error) {
    long delay = retries.backOff(now());
    obstacle = Text.describe(error);
    LOG.warn(
        "Region {}: cannot read entry {} of version {}, retrying in {} ms: {}",
        region,
        cursor.entry,
        cursor.file,
        delay,
        Text.quote(obstacle));
    backingOff = true;
    dueAt = retries.dueAt();
    reopen = true;
    // One retry is worth waiting for, since a run of damaged files then makes one event.
    if (retries.inARow() > 1) {
      ledger.closeGap();
    }
    return false;
  }

  private void keepEvidence(CurrentFile file) {
    try {
      source.keepEvidence(cursor.generation, file.file);
    } catch (IOException e) {
      LOG.warn("Cannot keep {} as evidence", Text.quote(file.file.path()), e);
    }
  }

  private void relist() throws IOException {
    listing = source.list(cursor.generation);
    listedAt = now();
    if (cursor.removed == 0) {
      cursor.generation = listing.generation();
    }
  }

  private long now() {
    return context.time().monotonicMillis();
  }
}

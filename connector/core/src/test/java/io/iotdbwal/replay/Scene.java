package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Finding.Ending;
import io.iotdbwal.replay.Finding.Tail;
import io.iotdbwal.replay.Listing.EvictedFile;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import io.iotdbwal.replay.Situation.Suspicion;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Checkpoint.FileMark;
import io.iotdbwal.source.Checkpoint.IndexMark;
import io.iotdbwal.source.Contents;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.source.SourceFile;
import io.iotdbwal.source.Written;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The input of the rules, built without files. By default, version v starts after index 10v. The
 * cursor is at entry 4 of version 5, after index 52, and everything before it is published.
 */
final class Scene {
  static final FileStamp STAMP = new FileStamp("inode", 100, 1, false);
  static final int MAX_ENTRY_BYTES = 100;

  private final NavigableMap<Long, WalFile> files = new TreeMap<>();
  private final NavigableMap<Long, EvictedFile> evicted = new TreeMap<>();

  private long entry = 4;
  private long published = 4;
  private long lastIndex = 52;
  private long fingerprint;
  private long generation;
  private long removed = Checkpoint.PRESENT;
  private boolean open;
  private boolean unindexed;
  private boolean finite;
  private boolean fromSlot;
  private Listing.Unnoticed unnoticed = Listing.Unnoticed.NOTHING;
  private boolean seenLive;
  private boolean salvaged;
  private boolean heldRequestEnded;
  private Long heldIndex;
  private Long footerEntries;
  private Removal removal;
  private Suspicion suspicion;
  private EvictionNote note;
  private Finding.Custody custody = Finding.Custody.KEPT;
  private long sent;
  private long waitedMillis;
  private Tail tail = Tail.UNKNOWN;
  private FileStamp stamp = STAMP;

  /** A folder with these versions. */
  static Scene files(long... versions) {
    Scene scene = new Scene();
    Arrays.stream(versions).forEach(version -> scene.file(version, 10 * version));
    return scene;
  }

  Scene file(long version, long startIndex) {
    WalFileName name = new WalFileName(version, startIndex, true);
    return with(() -> files.put(version, new WalFile(name, path(name), path(name))));
  }

  Scene evicted(Long entries) {
    return evictedWith(new EvictionNote(entries, null, null, Written.UNKNOWN, Contents.UNKNOWN));
  }

  Scene evictedWith(EvictionNote written) {
    note = written;
    return with(() -> evicted.put(5L, new EvictedFile(name(), path(name()))));
  }

  Scene custody(Finding.Custody value) {
    return with(() -> custody = value);
  }

  /** An earlier task may have sent this many entries, and stored no offset for them. */
  Scene sent(long entries) {
    return with(() -> sent = entries);
  }

  Scene waited(long millis) {
    return with(() -> waitedMillis = millis);
  }

  Scene removal(RemovalEvidence evidence, long lastVersion, long nextGeneration) {
    return with(() -> removal = new Removal(evidence, lastVersion, 77, nextGeneration));
  }

  Scene removal(RemovalEvidence evidence) {
    return removal(evidence, -1, Checkpoint.UNKNOWN);
  }

  /** The checkpoint has accounted for the removal with this stamp. */
  Scene afterRemoval(long removalStamp) {
    return with(() -> removed = removalStamp);
  }

  Scene atFileStart() {
    entry = 0;
    published = 0;
    lastIndex = 50;
    return this;
  }

  Scene generation(long number) {
    return with(() -> generation = number);
  }

  Scene fingerprint(long value) {
    return with(() -> fingerprint = value);
  }

  Scene midRequest() {
    return with(() -> open = true);
  }

  Scene unindexed() {
    return with(() -> unindexed = true);
  }

  Scene holding(long index) {
    return with(() -> heldIndex = index);
  }

  Scene heldRequestEnded() {
    return with(() -> heldRequestEnded = true);
  }

  Scene slot() {
    return with(() -> fromSlot = true);
  }

  Scene dump() {
    return with(() -> finite = true);
  }

  Scene unnoticed(Listing.Unnoticed change) {
    return with(() -> unnoticed = change);
  }

  Scene seenLive() {
    return with(() -> seenLive = true);
  }

  Scene salvaged() {
    return with(() -> salvaged = true);
  }

  Scene footer(long entries) {
    return with(() -> footerEntries = entries);
  }

  Scene tail(Tail value) {
    return with(() -> tail = value);
  }

  Scene stamp(FileStamp now) {
    return with(() -> stamp = now);
  }

  /** The last attempt failed at the same entry, in a file of this state, or with none. */
  Scene failedBefore(FileStamp then) {
    return with(() -> suspicion = new Suspicion(5, entry, then));
  }

  Scene repeated() {
    return failedBefore(STAMP);
  }

  Verdict finds(Finding finding) {
    Checkpoint at =
        new Checkpoint(
            Position.ofEntry(0, 5, entry),
            generation,
            new FileMark(50, fingerprint, published),
            new IndexMark(lastIndex, open, unindexed),
            removed);
    ReplaySettings settings =
        new ReplaySettings(MAX_ENTRY_BYTES, 1000, 5000, 30_000, 100, 5000, finite);
    return GapRules.decide(
        new Situation(
            new ReadCursor(at),
            Math.max(published, sent),
            heldIndex,
            waitedMillis,
            false,
            suspicion,
            waitedMillis,
            listing(),
            new Removal(RemovalEvidence.RECENT, -1, Removal.NO_STAMP, 0),
            tail,
            settings),
        finding);
  }

  Verdict noFile() {
    return finds(note == null ? new Finding.NoFile() : new Finding.Evicted(evicted.get(5L), note));
  }

  Verdict entry(Entry found, long number, boolean firstChange) {
    return finds(new Finding.WholeEntry(found, number, firstChange, source(), custody));
  }

  Verdict end(Ending ending, long entries) {
    return finds(new Finding.EndOfData(state(ending, entries), 0));
  }

  /** The file stops at the cursor with no footer. */
  Verdict eof() {
    return end(Ending.TORN, entry);
  }

  Verdict quietFor(long millis) {
    return finds(new Finding.EndOfData(state(Ending.NOTHING, entry), millis));
  }

  Verdict corrupt(boolean searched, Long nextReadable) {
    IOException error = new IOException("bad length");
    return finds(
        new Finding.Damage(
            state(Ending.TORN, entry), Cause.CORRUPT, error, searched, nextReadable));
  }

  private Finding.FileState state(Ending ending, long entries) {
    return new Finding.FileState(
        source(),
        ending,
        entries,
        footerEntries,
        STAMP.length(),
        stamp,
        seenLive,
        salvaged,
        heldRequestEnded,
        custody);
  }

  private Listing listing() {
    return new Listing(0, null, files, evicted, removal, fromSlot, unnoticed);
  }

  private SourceFile source() {
    return listing().describe(name(), path(name()));
  }

  private static WalFileName name() {
    return new WalFileName(5, 50, true);
  }

  private static Path path(WalFileName name) {
    return Path.of(name.toString());
  }

  private Scene with(Runnable change) {
    change.run();
    return this;
  }
}

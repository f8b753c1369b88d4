package io.iotdbwal.replay;

/**
 * Where one epoch of a region began, and how far its records may have reached Kafka.
 *
 * @param firstEntry where in version {@code firstFile} the log went on after a resync chunk, or
 *     {@link #NO_RESYNC} if the log itself began the epoch
 * @param sentEntries the entries of version {@code sentFile} up to the last change that was sent
 */
public record Epoch(
    long number,
    long generation,
    long firstFile,
    long firstEntry,
    long sentFile,
    long sentEntries) {
  static final long NO_RESYNC = -1;

  boolean followsResync() {
    return firstEntry != NO_RESYNC;
  }

  boolean hasBegunAt(ReadCursor at) {
    return firstFile < at.file() || (firstFile == at.file() && firstEntry <= at.entry());
  }

  boolean hasSentLessThan(long file, long entries) {
    return sentFile < file || (sentFile == file && sentEntries < entries);
  }

  Epoch sentThrough(long file, long entries) {
    return new Epoch(number, generation, firstFile, firstEntry, file, entries);
  }

  Epoch inGeneration(long other) {
    return new Epoch(number, other, firstFile, firstEntry, sentFile, sentEntries);
  }
}

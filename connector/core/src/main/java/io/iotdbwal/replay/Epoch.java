package io.iotdbwal.replay;

/**
 * Where one epoch of a region began, and how far its records may have reached Kafka.
 *
 * @param sentEntries the entries of version {@code sentFile} up to the last change that was sent
 */
public record Epoch(long number, long generation, long firstFile, long sentFile, long sentEntries) {
  boolean hasSentLessThan(long file, long entries) {
    return sentFile < file || (sentFile == file && sentEntries < entries);
  }

  Epoch sentThrough(long file, long entries) {
    return new Epoch(number, generation, firstFile, file, entries);
  }
}

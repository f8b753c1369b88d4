package io.iotdbwal.connect.offset;

import io.iotdbwal.format.Buffers;
import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.Listing;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.NavigableSet;
import java.util.StringJoiner;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Checks that an offset names a file and an entry that a region has. Replay takes any other place
 * for a sign of loss, which is right only if a task has been there.
 */
public record PositionCheck(Disk disk, Region region, WalStore store) {
  /**
   * Refuses to start from an edited offset that names no existing place.
   *
   * @throws ConnectException saying what does exist
   */
  public void beforeResuming(RegionOffset offset) throws IOException {
    String problem = offset.isEdited() ? problem(offset.checkpoint()) : null;
    if (problem != null) {
      throw new ConnectException(
          problem + ". Stop the connector and correct the changed offset: see docs/offsets.md");
    }
  }

  /** What is wrong with a place, and what exists instead. Null if nothing is. */
  @Nullable String problem(Checkpoint place) throws IOException {
    // One listing can miss a file that a roll is renaming, or have its old name.
    try {
      if (look(place) == null) {
        return null;
      }
    } catch (NoSuchFileException renamed) {
      return look(place);
    }
    return look(place);
  }

  /**
   * Whether an offset lies well past the end of a file that still has all that was published. A cut
   * could have taken only the separator after that, so no task has stored such an offset.
   */
  boolean isPastIntactFile(Checkpoint place) throws IOException {
    WalFile file = store.list(place.generation()).files().get(place.position().file());
    Long end = file == null ? null : endBefore(file, place.position().entry() - 1);
    return end != null && place.file().published() <= end;
  }

  private @Nullable String look(Checkpoint place) throws IOException {
    Position position = place.position();
    Listing listing = store.list(place.generation());
    WalFile file = listing.files().get(position.file());
    if (file == null) {
      return noSuchFile(listing, position.file());
    }
    Long end = endBefore(file, position.entry());
    return end == null
        ? null
        : "File %d of region %s has %d entries, so entry must be from 0 to %d, not %d"
            .formatted(position.file(), region, end, end, position.entry());
  }

  private String noSuchFile(Listing listing, long version) {
    Listing.Removal removal = listing.removal();
    return "Region %s has no file %d%s. %s%s"
        .formatted(
            region,
            version,
            listing.evicted().containsKey(version) ? ", since the slot has evicted it" : "",
            listing.files().isEmpty()
                ? "It has no WAL file left"
                : "Its files are " + ranges(listing.files().navigableKeySet()),
            removal == null || removal.nextGeneration() == Checkpoint.UNKNOWN
                ? ""
                : ". That is generation %d of its folder, and the slot also has generation %d"
                    .formatted(listing.generation(), removal.nextGeneration()));
  }

  /** The file's number of entries, if that is known to be less than this one. */
  private @Nullable Long endBefore(WalFile file, long entry) throws IOException {
    try (OpenFile open = disk.open(file.path())) {
      WalFileReader reader = new WalFileReader(open, region.database(), new Buffers());
      reader.refresh();
      long entries =
          reader.sealedEntries().isPresent()
              ? reader.sealedEntries().getAsLong()
              : countUpTo(reader, entry);
      return entries < entry ? entries : null;
    } catch (CorruptWalException | EOFException | UnsupportedWalException e) {
      return null; // The count is unknown, and replay reports the file's real fault.
    }
  }

  private static long countUpTo(WalFileReader reader, long limit) throws IOException {
    reader.salvage();
    long entries = 0;
    while (entries < limit && reader.next(0) != null) {
      entries++;
    }
    return entries;
  }

  /** As in {@code 2, 5 to 9}. */
  private static String ranges(NavigableSet<Long> versions) {
    StringJoiner text = new StringJoiner(", ");
    for (Long first = versions.first(); first != null; ) {
      long last = first;
      while (versions.contains(last + 1)) {
        last++;
      }
      text.add(last == first ? first.toString() : first + " to " + last);
      first = versions.higher(last);
    }
    return text.toString();
  }
}

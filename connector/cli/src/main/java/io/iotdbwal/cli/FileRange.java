package io.iotdbwal.cli;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.EvictionNote;
import io.iotdbwal.replay.Listing;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The files of one folder from one version id to another, as a log with nothing before or after.
 *
 * @param live whether IoTDB may still be writing the last of them
 * @param notes the region in the slot, if the folder is one of its generations
 */
record FileRange(WalFolder folder, long first, long last, boolean live, @Nullable WalStore notes)
    implements WalStore {
  @Override
  public List<Path> folders(long generation) {
    return List.of(folder.path());
  }

  @Override
  public Listing list(long generation) throws IOException {
    List<String> names = names();
    Set<String> present = Set.copyOf(names);
    NavigableMap<Long, WalFile> files = new TreeMap<>();
    NavigableMap<Long, Listing.EvictedFile> evicted = new TreeMap<>();
    for (WalFileName name : WalFolder.byVersion(names).subMap(first, true, last, true).values()) {
      Path path = folder.path().resolve(name.toString());
      if (present.contains(name.toString())) {
        files.put(name.version(), new WalFile(name, path, path));
      } else {
        evicted.put(name.version(), new Listing.EvictedFile(name, path));
      }
    }
    // To replay, a log that is known to end is one whose removal was watched.
    Listing.Removal end =
        new Listing.Removal(
            Listing.RemovalEvidence.WATCHED, last, Listing.Removal.NO_STAMP, Checkpoint.UNKNOWN);
    return new Listing(
        0,
        Disk.LOCAL.identify(folder.path()),
        files,
        evicted,
        live && files.containsKey(last) ? null : end,
        /* fromSlot= */ true,
        Listing.Unnoticed.NOTHING);
  }

  @Override
  public EvictionNote note(long generation, WalFileName name) throws IOException {
    Long number = folder.generation();
    return notes == null || number == null ? EvictionNote.BLANK : notes.note(number, name);
  }

  private List<String> names() throws IOException {
    try {
      return Disk.LOCAL.list(folder.path());
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}

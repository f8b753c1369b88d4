package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names in a slot's folder, which are a stored format. Links are at {@code
 * regions/<region>/<generation>/<file>}, and evidence at the same path under {@code evidence}.
 */
public final class SlotLayout {
  /** The file that names the slot's owner and layout version. */
  public static final String DESCRIPTOR = "slot.properties";

  public static final String REGIONS = "regions";

  /** The folder of links to damaged files, which are kept for diagnosis. */
  public static final String EVIDENCE = "evidence";

  /** The folder of what outlasts a region's files: its epochs and its next generation number. */
  static final String HISTORY = "history";

  /** The folder of each region's open resyncs and its inventory of data files. */
  public static final String RESYNC = "resync";

  /** The folder that notes what the schema and device topics hold. */
  static final String CATALOG = "catalog";

  /** The folder that says which node owns each region. */
  static final String OWNERS = "owners";

  /** The folder of each region's open gaps. */
  public static final String GAPS = "gaps";

  /** The folder that says how far each region was read, for {@code status}. */
  public static final String PROGRESS = "progress";

  /** Ends the name of a gap's acknowledgement, until a task has announced it. */
  public static final String ACK_SUFFIX = ".ack";

  /** Ends the name of a request for a resync, until a task has taken it. */
  public static final String REQUEST_SUFFIX = ".request";

  /** The file that says where the very first start began, until Connect has stored that. */
  static final String FIRST_START = "start.properties";

  /** Added to the name of an evicted file, for the note that takes its place. */
  public static final String NOTE_SUFFIX = ".note";

  /** The key in a note for the number of entries that the evicted file had. */
  static final String NOTE_ENTRIES = "entries";

  static final String VERSION = "1";

  private static final Set<String> NAMES =
      Set.of(
          DESCRIPTOR,
          REGIONS,
          EVIDENCE,
          HISTORY,
          RESYNC,
          CATALOG,
          OWNERS,
          GAPS,
          PROGRESS,
          FIRST_START);

  /** Matches the names of {@link SlotLimit} and {@link KeeperMark}. */
  static final String MARKERS = "limit_\\d+|(worker|pin)(_\\d+){5}";

  private SlotLayout() {}

  /** Whether a name in a slot's folder is one that the slot makes. */
  static boolean isSlotName(String name) {
    return NAMES.contains(name)
        || Stream.of(
                Claims.SUFFIX,
                LinkTrial.SUFFIX,
                REQUEST_SUFFIX,
                ACK_SUFFIX,
                SlotMetadata.DRAFT_SUFFIX)
            .anyMatch(name::endsWith)
        || name.matches(MARKERS);
  }

  /** For a note's name, the name of the evicted file. Any other name is returned as it is. */
  public static String withoutNoteSuffix(String name) {
    return name.endsWith(NOTE_SUFFIX)
        ? name.substring(0, name.length() - NOTE_SUFFIX.length())
        : name;
  }

  /** The number of entries that a note gives for its evicted file. Null if it gives none. */
  public static @Nullable Long evictedEntries(Disk disk, Path note) throws IOException {
    return EvictionNotes.read(disk, note).sealedEntries();
  }

  /** Whether a folder is one generation's evidence. */
  public static boolean isEvidence(Path folder) {
    return folder.resolve("../..").normalize().endsWith(EVIDENCE);
  }
}

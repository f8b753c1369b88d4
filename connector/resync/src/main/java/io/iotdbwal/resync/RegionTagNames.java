package io.iotdbwal.resync;

import io.iotdbwal.format.Deletion;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.tsfile.DataFileName;
import io.iotdbwal.tsfile.SealedFile;
import io.iotdbwal.tsfile.TagNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Looks for a table's tags in the region's newest files that have the table. */
final class RegionTagNames {
  /** The search runs on the task's thread, and the newest files are the likeliest to help. */
  private static final int MAX_FILES = 16;

  private final RegionContext region;
  private final Map<String, List<String>> found = new HashMap<>();

  RegionTagNames(RegionContext region) {
    this.region = region;
  }

  /** Searches the files of this inventory, unless an earlier search has found enough names. */
  TagNames among(Inventory inventory) {
    return (table, count) -> {
      if (found.getOrDefault(table, List.of()).size() < count) {
        found.put(table, search(inventory, table, count));
      }
      return found.getOrDefault(table, List.of());
    };
  }

  private List<String> search(Inventory inventory, String table, int count) throws IOException {
    for (DataFileName name : newestFiles(inventory, table)) {
      List<String> names = inFile(name, table);
      if (names.size() >= count) {
        return names;
      }
    }
    return List.of();
  }

  private static List<DataFileName> newestFiles(Inventory inventory, String table) {
    return inventory.files().entrySet().stream()
        .filter(file -> file.getValue().tables().contains(table))
        .sorted(Map.Entry.comparingByValue(Comparator.comparingLong(DataFile::sealedAt).reversed()))
        .limit(MAX_FILES)
        .map(Map.Entry::getKey)
        .toList();
  }

  private List<String> inFile(DataFileName name, String table) throws IOException {
    DataListing listing = region.folders().list(name.partition());
    if (!listing.sealed().containsKey(name)) {
      throw DataListing.changed();
    }
    Path path = listing.pathOf(name);
    List<Deletion> deletions = listing.deletionsOf(name, region.disk());
    try (OpenFile content = Opened.open(region.disk(), path)) {
      return TagNames.in(new SealedFile(name, path, content, deletions), table);
    }
  }
}

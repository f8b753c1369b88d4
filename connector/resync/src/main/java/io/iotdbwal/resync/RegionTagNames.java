package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.change.Column;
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
import org.jspecify.annotations.Nullable;

/**
 * Looks for a table's tags in the catalog, and in the region's newest files that have the table.
 */
final class RegionTagNames {
  /** The search runs on the task's thread, and the newest files are the likeliest to help. */
  private static final int MAX_FILES = 16;

  private final RegionContext region;
  private final Map<String, List<String>> found = new HashMap<>();

  RegionTagNames(RegionContext region) {
    this.region = region;
  }

  /**
   * Searches the files of this inventory, unless an earlier search has found enough names.
   *
   * @param catalog null, or a reading that ended before the cut was taken
   */
  TagNames among(Inventory inventory, Cut cut, @Nullable Catalog catalog) {
    Map<String, List<String>> read = new HashMap<>();
    return new TagNames() {
      @Override
      public List<String> find(String table, int count) throws IOException {
        if (found.getOrDefault(table, List.of()).size() < count) {
          found.put(table, search(inventory, table, count));
        }
        return found.getOrDefault(table, List.of());
      }

      /** Rows that were there before the reading and are in the cut belong to the table it saw. */
      @Override
      public List<String> proven(DataFileName name, String table) {
        DataFile file = cut.described().get(name);
        return catalog == null
                || file == null
                || file.sealedAt() >= catalog.startedAt()
                || !file.marks().isEmpty()
            ? List.of()
            : read.computeIfAbsent(table, each -> inCatalog(region, catalog, each));
      }
    };
  }

  /** None if the reading lacks the table. */
  static List<String> inCatalog(RegionContext region, Catalog catalog, String table) {
    Table read = catalog.table(region.region().database(), table);
    return read == null ? List.of() : read.names(Column.Category.TAG);
  }

  private List<String> search(Inventory inventory, String table, int count) throws IOException {
    for (DataFileName name : newestFiles(inventory, table)) {
      List<String> names = inFile(region, name, table);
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

  /** See {@link TagNames#in}. */
  static List<String> inFile(RegionContext region, DataFileName name, String table)
      throws IOException {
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

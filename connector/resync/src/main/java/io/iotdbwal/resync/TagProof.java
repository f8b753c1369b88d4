package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Proves a table's tags at a delete by a TsFile that has earlier rows of the table, and no drop in
 * its deletion file.
 *
 * <p>The file shows that the table is still the same one, but its own names can be those of a table
 * that was dropped before the flush. So the log or the catalog must give the same names.
 */
final class TagProof {
  private static final Logger LOG = LoggerFactory.getLogger(TagProof.class);

  /** A search goes through the inventory, and the log can have thousands of deletes a second. */
  private static final long RETRY_MILLIS = 1000;

  private final RegionContext region;
  private final Map<String, Long> retryAt = new HashMap<>();

  TagProof(RegionContext region) {
    this.region = region;
  }

  /** See {@link io.iotdbwal.source.ChangeSource#provenTags}. */
  List<String> of(String table, long searchIndex, List<String> lastLogged, Inventory inventory) {
    boolean logged = searchIndex != Long.MAX_VALUE;
    if (!region.publishesTable(table)
        || (logged && region.now() < retryAt.getOrDefault(table, Long.MIN_VALUE))) {
      return List.of();
    }
    Predicate<DataFile> earlier =
        file ->
            !logged
                || (!file.replicated()
                    && file.searchIndex() > 0
                    && file.searchIndex() < searchIndex);
    List<String> proven =
        lastLogged.isEmpty()
            ? byCatalog(table, inventory, earlier)
            : confirm(table, lastLogged, inventory, earlier);
    if (proven.isEmpty()) {
      retryAt.put(table, region.now() + RETRY_MILLIS);
    }
    return proven;
  }

  private List<String> byCatalog(String table, Inventory inventory, Predicate<DataFile> earlier) {
    Catalog catalog = region.task().catalog();
    return catalog == null
        ? List.of()
        : confirm(
            table,
            RegionTagNames.inCatalog(region, catalog, table),
            inventory,
            earlier.and(file -> file.sealedAt() < catalog.startedAt()));
  }

  /** The first of these names, as far as the newest usable file has them too. */
  private List<String> confirm(
      String table, List<String> names, Inventory inventory, Predicate<DataFile> usable) {
    DataFileName newest =
        inventory.files().entrySet().stream()
            .filter(each -> each.getValue().tables().contains(table))
            // A loaded file has the order of whoever wrote it.
            .filter(each -> each.getValue().marks().isEmpty() && usable.test(each.getValue()))
            .max(Map.Entry.comparingByValue(Comparator.comparingLong(DataFile::sealedAt)))
            .map(Map.Entry::getKey)
            .orElse(null);
    try {
      List<String> own = newest == null ? List.of() : RegionTagNames.inFile(region, newest, table);
      List<String> both = own.subList(0, Math.min(own.size(), names.size()));
      return both.equals(names.subList(0, both.size())) ? both : List.of();
    } catch (IOException e) {
      LOG.debug("Cannot read the tags of a table in region {}", region.region(), e);
      return List.of();
    }
  }
}

package io.iotdbwal.connection;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Database;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The privilege to run {@code SHOW REGIONS}, without which no region's owner is known. */
public final class RegionPrivilege {
  private RegionPrivilege() {}

  /** Refuses a user who may not list the regions of a database that exists and is published. */
  public static void require(Catalog catalog, Predicate<String> published, String user) {
    Database hidden = firstHidden(catalog, published);
    if (hidden != null) {
      throw ConnectionException.refused(
          ConnectionException.Setting.USER,
          "The IoTDB user %s may not run SHOW REGIONS for %s, which replicated.inserts=owner needs"
              .formatted(user, hidden.name()),
          remedy(hidden.tableModel()));
    }
  }

  /** The first of the wanted databases whose regions the user may not list, or null. */
  public static @Nullable Database firstHidden(Catalog catalog, Predicate<String> wanted) {
    return catalog.databases().stream()
        .filter(each -> catalog.regions(each.tableModel()) == null && wanted.test(each.name()))
        .findFirst()
        .orElse(null);
  }

  /** How to get the privilege for the databases of one model. */
  public static String remedy(boolean tableModel) {
    return tableModel
        ? "Grant that user MAINTAIN"
        : "Grant that user MAINTAIN. On 2.0.1-beta and 1.3.3 only root may, so set iotdb.user=root";
  }
}

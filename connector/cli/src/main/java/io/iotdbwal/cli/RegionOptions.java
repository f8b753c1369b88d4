package io.iotdbwal.cli;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that limit a command to some of the regions that a connector publishes. */
final class RegionOptions {
  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "Only this database's regions, as in root.plant.")
  private @Nullable String database;

  @Option(
      names = "--region",
      paramLabel = "FOLDER",
      description = "Only this region, by the name of its WAL folder, as in root.plant-1.")
  private @Nullable String folder;

  /** At least one region. {@code published} tests a database. */
  List<Region> choose(Collection<Region> all, Predicate<String> published) {
    if (all.isEmpty()) {
      throw new SetupException("This DataNode has no data region");
    }
    List<Region> named = named(all, "database", database, Region::database, "This DataNode");
    String within = database == null ? "This DataNode" : "Database " + Text.quote(database);
    named = named(named, "region", folder, Region::folder, within);
    List<Region> chosen = named.stream().filter(each -> published.test(each.database())).toList();
    if (chosen.isEmpty()) {
      List<String> others = names(all, Region::database).stream().filter(published).toList();
      throw new SetupException(
          "The connector's filters leave out " + Text.quote(names(named, Region::database)),
          others.isEmpty()
              ? "It publishes no database of this DataNode"
              : "It publishes " + Text.quote(others));
    }
    return chosen;
  }

  boolean isGiven() {
    return database != null || folder != null;
  }

  boolean includes(Region region) {
    return (folder == null || folder.equals(region.folder()))
        && (database == null || database.equals(region.database()));
  }

  private static List<Region> named(
      Collection<Region> regions,
      String kind,
      @Nullable String wanted,
      Function<Region, String> name,
      String within) {
    List<Region> found =
        regions.stream().filter(each -> wanted == null || name.apply(each).equals(wanted)).toList();
    if (wanted != null && found.isEmpty()) {
      throw new SetupException(
          "%s has no %s %s".formatted(within, kind, Text.quote(wanted)),
          "It has " + Text.quote(names(regions, name)));
    }
    return found;
  }

  private static List<String> names(Collection<Region> regions, Function<Region, String> name) {
    return regions.stream().map(name).distinct().toList();
  }
}

package io.iotdbwal.verify;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.node.Region;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Knows from recent heartbeats which regions there are, and up to when Kafka has their changes.
 * Where regions have owners, only the present owner's heartbeats count.
 */
final class Heartbeats {

  private record Sender(String connector, Origin origin) {}

  /**
   * What a sender has claimed.
   *
   * @param completeAt by the worker's clock
   * @param ahead the most by which that clock can be ahead of ours
   */
  private record Claim(long completeAt, long ahead) {
    Claim and(Claim other) {
      return new Claim(Math.max(completeAt, other.completeAt), Math.min(ahead, other.ahead));
    }

    boolean reaches(long wallMillis) {
      return completeAt - ahead >= wallMillis;
    }
  }

  private record Term(long number, Origin origin) {}

  private final String cluster;
  private final boolean owned;
  private final RegionOwners owners;
  private final Set<Origin> silent;
  private final Map<Sender, Claim> claims = new HashMap<>();

  /** By region. It tells the owner of one that is newer than the catalog, or was dropped. */
  private final Map<String, Term> highestTerms = new HashMap<>();

  private long readingBegan;

  /** Each heartbeat of this reading reached Kafka after this time. */
  private long sentAfter;

  /** The owners, or else the local regions, count even if they have sent nothing. */
  Heartbeats(String cluster, Check check, RegionOwners owners) {
    this.cluster = cluster;
    this.owners = owners;
    owned = check.publishing().regionOwners();
    silent = new HashSet<>(owned ? Set.of() : check.localRegions());
  }

  /** Call this before asking where the topic ends. */
  void beginReading(long now) {
    sentAfter = readingBegan;
    readingBegan = now;
  }

  /** Anything but a region's heartbeat in JSON proves nothing, and is ignored. */
  void accept(byte @Nullable [] json) {
    JsonNode value = HeartbeatJson.parse(json);
    String folder = value.path("region").asText("");
    if (!value.path("cluster").asText("").equals(cluster) || Region.parse(folder) == null) {
      return;
    }
    Origin origin = new Origin(cluster, value.path("node").asInt(), folder);
    if (owned) {
      if (!value.path("term").isIntegralNumber()) {
        return;
      }
      highestTerms.merge(
          folder,
          new Term(value.path("term").asLong(), origin),
          (known, sent) -> sent.number() > known.number() ? sent : known);
    }
    Sender sender = new Sender(value.path("connector").asText(""), origin);
    silent.remove(origin);
    if (value.path("removed").asBoolean()) {
      claims.remove(sender);
      return;
    }
    long ahead = Math.max(0, value.path("sent_at").asLong() - sentAfter);
    claims.merge(sender, new Claim(value.path("complete_at").asLong(0), ahead), Claim::and);
  }

  /** The regions of some databases of which Kafka may lack a change made before a time. */
  Set<Origin> behind(Predicate<String> databases, long wallMillis) {
    Set<Origin> found = new HashSet<>(silent);
    owners.all().forEach(owner -> found.add(owners.originOf(owner)));
    claims.keySet().forEach(sender -> found.remove(sender.origin()));
    claims.forEach(
        (sender, claim) -> {
          if (!claim.reaches(wallMillis) && (!owned || isOwner(sender.origin()))) {
            found.add(sender.origin());
          }
        });
    found.removeIf(origin -> !databases.test(databaseOf(origin)));
    return found;
  }

  /** The regions that exist, on each node that publishes them. */
  Set<Origin> regions(String database) {
    return behind(database::equals, Long.MAX_VALUE);
  }

  /** Whether some databases have regions, and Kafka has all their changes from before a time. */
  boolean areComplete(Predicate<String> databases, long wallMillis) {
    return behind(databases, wallMillis).isEmpty() && !behind(databases, Long.MAX_VALUE).isEmpty();
  }

  private boolean isOwner(Origin origin) {
    Origin listed = owners.originOf(origin.region());
    Term highest = highestTerms.get(origin.region());
    return origin.equals(listed != null || highest == null ? listed : highest.origin());
  }

  private static String databaseOf(Origin origin) {
    Region region = Region.parse(origin.region());
    return region == null ? "" : region.database();
  }
}

package io.iotdbwal.client.apply;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells which changes to ignore after a handover, under {@code replicated.inserts=owner} and {@code
 * record.key=region}. It ignores nothing in the other modes, whose changes have no term.
 *
 * <p>For each region and topic it remembers the highest term and its node. From then on it ignores
 * the changes that have a lower term and another node, and those that have no term. It is not
 * thread-safe.
 */
public final class Terms {
  /** A region's part of one topic. {@code table} is null in the tree model. */
  public record Key(String cluster, String region, String database, @Nullable String table) {
    public static Key of(Change change) {
      Origin origin = change.source().origin();
      return new Key(origin.cluster(), origin.region(), change.database(), change.table());
    }
  }

  /** The highest term so far, and the node that sent it. */
  public record Highest(long term, int node) {}

  private final Map<Key, Highest> highest;

  /** For a consumer that begins at the start of the topics. */
  public Terms() {
    this(Map.of());
  }

  /** Goes on from what {@link #highest()} gave at the offsets where the consumer resumes. */
  public Terms(Map<Key, Highest> stored) {
    highest = new HashMap<>(stored);
  }

  /** Returns whether to apply a change, and remembers its term if that is the highest. */
  public boolean admit(Change change) {
    if (ignores(change)) {
      return false;
    }
    Long term = change.source().term();
    if (term != null) {
      highest.merge(
          Key.of(change),
          new Highest(term, change.source().origin().node()),
          (known, sent) -> sent.term() > known.term() ? sent : known);
    }
    return true;
  }

  /** Whether {@link #admit} would refuse a change. This remembers nothing. */
  public boolean ignores(Change change) {
    Highest known = highest.isEmpty() ? null : highest.get(Key.of(change));
    if (known == null) {
      return false;
    }
    Long term = change.source().term();
    return term == null || (term < known.term() && change.source().origin().node() != known.node());
  }

  /** A view of what is remembered. Store it in the same transaction as the consumer's offsets. */
  public Map<Key, Highest> highest() {
    return Collections.unmodifiableMap(highest);
  }
}

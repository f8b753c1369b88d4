package io.iotdbwal.connect.record;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Insert;
import io.iotdbwal.format.Entry;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SourceEvent;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Cuts one region's steps into pieces, one step after the other. */
public final class RecordSplitter {
  private static final int MAX_TABLES = 1000;

  private final RecordFormats formats;
  private final RegionIdentity origin;
  private final String key;
  private final long originBytes;
  private final String treeTopic;
  private final Map<String, Optional<String>> tableTopics = new HashMap<>();
  private @Nullable RowCursor walk;

  /** The index of the change that {@link #topic} is for, so that its rows are filtered once. */
  private int routed;

  private @Nullable String topic;

  RecordSplitter(RecordFormats formats, RegionIdentity origin) {
    this.formats = formats;
    this.origin = origin;
    this.key = origin.partition();
    this.originBytes =
        JsonSize.of(origin.region().database())
            + JsonSize.of(origin.cluster())
            + JsonSize.of(origin.region().folder())
            + JsonSize.of(origin.timeUnit());
    this.treeTopic = TopicNames.ofTree(formats.prefix, origin.region().database());
  }

  public void begin(SourceEvent.Changes step) {
    walk = new RowCursor(origin, key, originBytes, step);
    routed = -1;
  }

  /** The next piece, or null once the step is used up. */
  public @Nullable FormatResult next() {
    RowCursor at = walk;
    while (at != null && !at.done()) {
      Change change = at.current();
      if (routed != at.change) {
        routed = at.change;
        topic = route(change, at.step.searchIndex());
      }
      if (topic == null) {
        at.passChange();
        continue;
      }
      FormatResult piece =
          change instanceof Insert insert
              ? formats.inserts.next(at, insert, topic)
              : formats.deletes.next(at, topic);
      if (piece != null) {
        return piece;
      }
    }
    walk = null;
    return null;
  }

  /** Where to go on once the last piece is published. */
  public Checkpoint checkpoint() {
    RowCursor at = Objects.requireNonNull(walk);
    return at.done() ? at.step.after() : at.step.inside(at.entryRow(), at.column);
  }

  /** The change's topic, or null if it is filtered out. */
  private @Nullable String route(Change change, long searchIndex) {
    String table;
    if (change instanceof Insert insert) {
      if (formats.skipsInserts
          || (formats.skipsReplicated && searchIndex == Entry.NO_INDEX)
          || (!insert.table() && !formats.devices.accepts(insert.target()))) {
        return null;
      }
      table = insert.table() ? insert.target() : null;
    } else if (formats.skipsDeletes) {
      return null;
    } else {
      table = DeleteFormat.table(change);
    }
    if (table == null) {
      return treeTopic;
    }
    if (tableTopics.size() > MAX_TABLES) {
      tableTopics.clear();
    }
    return tableTopics.computeIfAbsent(table, this::tableTopic).orElse(null);
  }

  private Optional<String> tableTopic(String table) {
    String database = origin.region().database();
    return formats.tables.accepts(database + "." + table)
        ? Optional.of(TopicNames.ofTable(formats.prefix, database, table))
        : Optional.empty();
  }
}

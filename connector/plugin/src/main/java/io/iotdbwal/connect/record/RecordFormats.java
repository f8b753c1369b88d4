package io.iotdbwal.connect.record;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.NameFilter;
import io.iotdbwal.format.Change;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.Insert;
import io.iotdbwal.replay.Progress;
import io.iotdbwal.replay.Step;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Filters changes and cuts them into records. Keeps schema caches, so each task has its own. */
public final class RecordFormats {
  private final String prefix;
  private final boolean skipsInserts;
  private final boolean skipsDeletes;
  private final boolean skipsReplicated;
  private final NameFilter tables;
  private final NameFilter devices;
  private final InsertFormat inserts;
  private final DeleteFormat deletes;

  public RecordFormats(ConnectorConfig config) {
    prefix = config.topicPrefix();
    skipsInserts = config.skipsInserts();
    skipsDeletes = config.skipsDeletes();
    skipsReplicated = config.skipsReplicatedInserts();
    tables = config.tables();
    devices = config.devices();
    RecordSettings settings = RecordSettings.of(config);
    inserts =
        switch (config.format()) {
          case ROW -> new RowFormat(settings);
          case POINT -> new PointFormat(settings);
          case TABLET -> new TabletFormat(settings);
        };
    deletes = inserts.deletes();
  }

  public Cutter forRegion(Origin origin) {
    return new Cutter(origin);
  }

  /** Cuts one region's steps into pieces, one step after the other. */
  public final class Cutter {
    private static final int MAX_TABLES = 1000;

    private final Origin origin;
    private final String key;
    private final long originBytes;
    private final String treeTopic;
    private final Map<String, Optional<String>> tableTopics = new HashMap<>();
    private @Nullable Walk walk;

    /** The index of the change that {@link #topic} is for, so that its rows are filtered once. */
    private int routed;

    private @Nullable String topic;

    private Cutter(Origin origin) {
      this.origin = origin;
      this.key = origin.partition();
      this.originBytes =
          JsonSize.of(origin.region().database())
              + JsonSize.of(origin.cluster())
              + JsonSize.of(origin.region().folder())
              + JsonSize.of(origin.timeUnit());
      this.treeTopic = TopicNames.ofTree(prefix, origin.region().database());
    }

    public void begin(Step.Changes step) {
      walk = new Walk(origin, key, originBytes, step);
      routed = -1;
    }

    /** The next piece, or null once the step is used up. */
    public @Nullable Piece next() {
      Walk at = walk;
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
        Piece piece =
            change instanceof Insert insert
                ? inserts.next(at, insert, topic)
                : deletes.next(at, topic);
        if (piece != null) {
          return piece;
        }
      }
      walk = null;
      return null;
    }

    /** Where to go on once the last piece is published. */
    public Progress progress() {
      Walk at = Objects.requireNonNull(walk);
      return at.done() ? at.step.after() : at.step.inside(at.entryRow(), at.column);
    }

    /** The change's topic, or null if it is filtered out. */
    private @Nullable String route(Change change, long searchIndex) {
      String table;
      if (change instanceof Insert insert) {
        if (skipsInserts
            || (skipsReplicated && searchIndex == Entry.NO_INDEX)
            || (!insert.table() && !devices.accepts(insert.target()))) {
          return null;
        }
        table = insert.table() ? insert.target() : null;
      } else if (skipsDeletes) {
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
      return tables.accepts(database + "." + table)
          ? Optional.of(TopicNames.ofTable(prefix, database, table))
          : Optional.empty();
    }
  }
}

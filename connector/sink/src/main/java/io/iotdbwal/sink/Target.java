package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Insert;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The copy in the database. Its parts cache what they have read and written, so it must not be used
 * after an exception.
 */
final class Target {
  private final Database database;
  private final Bookkeeping bookkeeping;
  private final Offsets offsets;
  private final StoredTerms terms;
  private final Tables tables;
  private final Rows rows;
  private final Attributes attributes;
  private final TagOrders tagOrders;
  private final Gaps gaps;

  Target(Database database) throws SQLException {
    this.database = database;
    bookkeeping = new Bookkeeping(database);
    offsets = new Offsets(database);
    terms = new StoredTerms(database);
    tables = new Tables(database);
    rows = new Rows(database, bookkeeping, tables);
    attributes = new Attributes(database, tables);
    tagOrders = new TagOrders(database);
    gaps = new Gaps(database);
    database.commit();
  }

  Offsets.Last offset(TopicPartition partition) {
    return offsets.of(partition);
  }

  /** A copy of all partitions' offsets. */
  Map<TopicPartition, Offsets.Last> offsets() {
    return offsets.all();
  }

  /** Whether any partition has shown that the source writes in transactions. */
  boolean hasSeenMarkers() {
    return offsets.anyHasMarkers();
  }

  /** The tags of the devices that a delete can reach, or null if it can reach none. */
  @Nullable Set<String> reachableTags(Delete delete) throws SQLException {
    if (terms.ignores(delete)) {
      return null;
    }
    bookkeeping.begin();
    Set<String> tags = rows.reachableTags(delete);
    database.commit();
    return tags;
  }

  TagOrders.@Nullable Polled tagOrder(Delete delete, String table) throws SQLException {
    database.begin();
    TagOrders.Polled order =
        tagOrders.find(delete.source().origin().cluster(), delete.database(), table);
    database.commit();
    return order;
  }

  /** Applies messages and stores their offsets, in one transaction unless a delete is large. */
  void write(List<Message> messages, Map<TopicPartition, Offsets.Last> last) throws SQLException {
    List<Message> admitted = terms.admit(messages);
    bookkeeping.begin();
    if (prepareTables(admitted)) {
      // ALTER TABLE locks out readers until the commit.
      database.commit();
      bookkeeping.begin();
    }
    for (Message message : admitted) {
      apply(message);
    }
    rows.flush();
    attributes.flush();
    terms.store();
    offsets.store(last);
    database.commit();
  }

  /** Returns whether any table or column was added. */
  private boolean prepareTables(List<Message> messages) throws SQLException {
    long before = tables.changes();
    for (Message message : messages) {
      if (message instanceof Message.Data data && data.change() instanceof Insert insert) {
        tables.prepare(insert);
      } else if (message instanceof Message.Device device) {
        tables.prepare(device.change());
      }
    }
    return tables.changes() != before;
  }

  private void apply(Message message) throws SQLException {
    if (message instanceof Message.Data data) {
      if (data.change() instanceof Insert insert) {
        rows.insert(insert);
        attributes.apply(insert);
      } else {
        rows.delete((Delete) data.change(), data.tagOrder());
      }
    } else if (message instanceof Message.Device device) {
      attributes.apply(device.change());
    } else if (message instanceof Message.Schema schema) {
      tagOrders.apply(schema.change());
    } else if (message instanceof Message.Gap gap) {
      gaps.add(gap);
    } else if (message instanceof Message.Notification notification) {
      gaps.add(notification.news());
    } else if (message instanceof Message.KafkaLoss loss) {
      gaps.add(loss);
    }
  }
}

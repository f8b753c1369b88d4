package io.iotdbwal.connect.task;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.control.AwaitedRecord;
import io.iotdbwal.connect.control.NotificationRecords;
import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.connect.status.GapLedger;
import io.iotdbwal.source.Notification;
import io.iotdbwal.source.SourceEvent;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes one region's notifications to the channels that are enabled. */
final class NotificationChannels {
  private static final Logger LOG = LoggerFactory.getLogger(Notification.class);

  private final ConnectorConfig config;
  private final RegionRecords records;
  private final Consumer<String> jmx;

  /** {@code jmx} takes a notification as JSON. */
  NotificationChannels(ConnectorConfig config, RegionRecords records, Consumer<String> jmx) {
    this.config = config;
    this.records = records;
    this.jmx = jmx;
  }

  void send(SourceEvent.Notice notice, RegionOffset offset, Batch batch) {
    Struct value = NotificationRecords.value(records.identity(), notice.notification(), term());
    send(value, notice.delivered(), offset, batch);
  }

  void send(GapLedger.Acknowledgement ack, long now, RegionOffset offset, Batch batch) {
    Struct value = NotificationRecords.acknowledgement(records.identity(), ack.gaps(), now, term());
    send(value, ack.delivered(), offset, batch);
  }

  private @Nullable Long term() {
    return records.tenure().term().get();
  }

  private void send(Struct value, Runnable delivered, RegionOffset offset, Batch batch) {
    String json = NotificationRecords.json(value);
    if (config.notifies("log")) {
      LOG.info("{}", json);
    }
    if (config.notifies("jmx")) {
      jmx.accept(json);
    }
    if (config.notifies("sink")) {
      SourceRecord record = records.control(offset, config.notificationTopic(), value);
      batch.add(new AwaitedRecord(record, delivered));
    } else {
      delivered.run();
    }
  }
}

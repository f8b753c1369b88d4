package io.iotdbwal.connect.task;

import io.iotdbwal.connect.control.ControlRecords;
import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.connect.owner.Tenure;
import io.iotdbwal.connect.record.FormatResult;
import io.iotdbwal.node.Region;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.RegionIdentity;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Builds one region's records, and remembers the offset of the last. */
final class RegionRecords {
  private final TaskContext context;
  private final RegionIdentity identity;
  private final Map<String, String> partition;

  private final String key;
  private final Tenure tenure;
  private volatile RegionOffset lastOffset;

  RegionRecords(TaskContext context, Region region, RegionOffset from) {
    this.context = context;
    this.identity = context.identity(region);
    this.partition = context.partition(region);
    this.key = context.config().regionKey(identity);
    this.tenure = context.tenure(region);
    this.lastOffset = from;
  }

  RegionIdentity identity() {
    return identity;
  }

  Tenure tenure() {
    return tenure;
  }

  /** Of the last record, or the one that the region started from. Any thread may ask. */
  RegionOffset lastOffset() {
    return lastOffset;
  }

  SourceRecord data(FormatResult.RecordData data, RegionOffset offset) {
    return record(
        offset,
        data.topic(),
        data.keySchema(),
        data.key(),
        data.valueSchema(),
        data.value(),
        data.headers());
  }

  SourceRecord gap(Gap gap, RegionOffset offset) {
    Struct event =
        ControlRecords.gap(
            identity, gap, offset.totals(), context.time().wallMillis(), tenure.term().get());
    return control(offset, context.config().gapTopic(), event);
  }

  SourceRecord heartbeat(RegionOffset offset, @Nullable Long completeAt, boolean removed) {
    long now = context.time().wallMillis();
    Struct value =
        ControlRecords.heartbeat(
            identity, offset.checkpoint(), now, completeAt, removed, tenure.term().get());
    return control(offset, context.config().heartbeatTopic(), value);
  }

  SourceRecord control(RegionOffset offset, String topic, Struct value) {
    return record(offset, topic, Schema.STRING_SCHEMA, key, value.schema(), value, null);
  }

  private SourceRecord record(
      RegionOffset offset,
      String topic,
      Schema keySchema,
      Object key,
      Schema valueSchema,
      Object value,
      @Nullable Headers headers) {
    lastOffset = offset;
    // No timestamp: brokers refuse or expire records by it, so IoTDB's time stays in the value.
    return new SourceRecord(
        partition, offset, topic, null, keySchema, key, valueSchema, value, null, headers);
  }
}

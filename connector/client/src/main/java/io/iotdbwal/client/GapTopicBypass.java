package io.iotdbwal.client;

import java.nio.ByteBuffer;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;

/** Returns the gap topic's messages as bytes, and passes all others to the data deserializer. */
final class GapTopicBypass implements Deserializer<Object> {
  private static final Deserializer<byte[]> RAW = new ByteArrayDeserializer();

  private final String gapTopic;
  private final Deserializer<?> forData;

  private GapTopicBypass(String gapTopic, Deserializer<?> forData) {
    this.gapTopic = gapTopic;
    this.forData = forData;
  }

  // The gap topic's byte arrays are not a T, but GapAwareConsumer never returns those records.
  @SuppressWarnings("unchecked")
  static <T> Deserializer<T> around(Deserializer<T> forData, String gapTopic) {
    return (Deserializer<T>) new GapTopicBypass(gapTopic, forData);
  }

  @Override
  public Object deserialize(String topic, byte[] data) {
    return of(topic).deserialize(topic, data);
  }

  @Override
  public Object deserialize(String topic, Headers headers, byte[] data) {
    return of(topic).deserialize(topic, headers, data);
  }

  @Override
  public Object deserialize(String topic, Headers headers, ByteBuffer data) {
    return of(topic).deserialize(topic, headers, data);
  }

  @Override
  public void close() {
    forData.close();
  }

  private Deserializer<?> of(String topic) {
    return topic.equals(gapTopic) ? RAW : forData;
  }
}

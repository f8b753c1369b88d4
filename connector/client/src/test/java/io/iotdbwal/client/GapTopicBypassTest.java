package io.iotdbwal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.IntegerDeserializer;
import org.junit.jupiter.api.Test;

class GapTopicBypassTest {
  private final Deserializer<?> bypass = GapTopicBypass.around(new IntegerDeserializer(), "gaps");

  @Test
  void gapEventsStayBytesThoughTheDataDeserializerWouldRefuseThem() {
    byte[] event = Events.json("a").getBytes(UTF_8);
    assertEveryOverloadGives("gaps", event, event);
  }

  @Test
  void dataGoesThroughTheGivenDeserializer() {
    assertEveryOverloadGives("data", new byte[] {0, 0, 0, 42}, 42);
  }

  private void assertEveryOverloadGives(String topic, byte[] bytes, Object expected) {
    assertThat(
            new Object[] {
              bypass.deserialize(topic, bytes),
              bypass.deserialize(topic, new RecordHeaders(), bytes),
              bypass.deserialize(topic, new RecordHeaders(), ByteBuffer.wrap(bytes))
            })
        .containsExactly(expected, expected, expected);
  }
}

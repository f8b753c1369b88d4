package io.iotdbwal.verify;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks Kafka for topics and offsets. */
final class KafkaTopics {
  private static final int FIRST_ANSWER_MILLIS = 15_000;

  private final Admin admin;

  KafkaTopics(Admin admin) {
    this.admin = admin;
  }

  /** Fails sooner than other calls do if the address is wrong. */
  void requireAnswer() {
    get(admin.listTopics(new ListTopicsOptions().timeoutMs(FIRST_ANSWER_MILLIS)).names());
  }

  /** Kafka leaves out those that the user may not see. */
  List<String> list(Predicate<String> wanted) {
    return get(admin.listTopics().names()).stream().filter(wanted).toList();
  }

  /** The partitions of those topics that exist. A topic that is hidden is an error. */
  Set<TopicPartition> partitions(Collection<String> topics) {
    Set<TopicPartition> partitions = new HashSet<>();
    for (Map.Entry<String, KafkaFuture<TopicDescription>> each :
        admin.describeTopics(topics).topicNameValues().entrySet()) {
      String topic = each.getKey();
      try {
        get(each.getValue())
            .partitions()
            .forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
      } catch (UnknownTopicOrPartitionException e) {
        // A topic is created with its first record.
      } catch (TopicAuthorizationException e) {
        throw new SetupException(
            "Kafka's user may not see the topic " + Text.quote(topic),
            "Allow it to describe and read the connector's topics",
            e);
      }
    }
    return partitions;
  }

  /** The latest offsets include open transactions, so that reading up to them waits for those. */
  Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
    partitions.forEach(partition -> asked.put(partition, which));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    get(admin.listOffsets(asked).all())
        .forEach((partition, info) -> offsets.put(partition, info.offset()));
    return offsets;
  }

  private static <T> T get(KafkaFuture<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
    }
  }
}

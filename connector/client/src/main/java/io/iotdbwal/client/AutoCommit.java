package io.iotdbwal.client;

import static org.apache.kafka.clients.consumer.ConsumerConfig.AUTO_COMMIT_INTERVAL_MS_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG;
import static org.apache.kafka.clients.consumer.ConsumerConfig.GROUP_ID_CONFIG;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/**
 * Does the work of {@code enable.auto.commit} in Kafka's place, at the same moments: on a timer,
 * before a revocation and on closing. Kafka's own can commit in the middle of a poll, when the
 * position in the gap topic is past events that were fetched or skipped, but not thrown.
 */
final class AutoCommit {
  private static final Logger LOG = System.getLogger(AutoCommit.class.getName());

  /** As long as {@code KafkaConsumer.close} waits. */
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final long intervalNanos;
  private boolean enabled;
  private long committedAt = System.nanoTime();

  private AutoCommit(boolean enabled, long intervalMillis) {
    this.enabled = enabled;
    this.intervalNanos = TimeUnit.MILLISECONDS.toNanos(intervalMillis);
  }

  static AutoCommit off() {
    return new AutoCommit(false, 0);
  }

  /** Is on if a {@code KafkaConsumer} with these settings would commit by itself. */
  static AutoCommit of(Map<String, Object> config) {
    Map<String, ConfigDef.ConfigKey> kafkaKeys = ConsumerConfig.configDef().configKeys();
    ConfigDef keys =
        new ConfigDef()
            .define(kafkaKeys.get(GROUP_ID_CONFIG))
            .define(kafkaKeys.get(ENABLE_AUTO_COMMIT_CONFIG))
            .define(kafkaKeys.get(AUTO_COMMIT_INTERVAL_MS_CONFIG));
    AbstractConfig parsed = new AbstractConfig(keys, config, false);
    return new AutoCommit(
        parsed.getString(GROUP_ID_CONFIG) != null && parsed.getBoolean(ENABLE_AUTO_COMMIT_CONFIG),
        parsed.getInt(AUTO_COMMIT_INTERVAL_MS_CONFIG));
  }

  /** The settings for the consumer on whose behalf this commits. */
  Map<String, Object> forConsumer(Map<String, Object> config) {
    Map<String, Object> changed = new HashMap<>(config);
    if (enabled) {
      changed.put(ENABLE_AUTO_COMMIT_CONFIG, false);
    }
    return changed;
  }

  void ifDue(Commits commits) {
    if (enabled && System.nanoTime() - committedAt >= intervalNanos) {
      committedAt = System.nanoTime();
      commits.async((offsets, failure) -> log(failure));
    }
  }

  /** Commits and waits. A wakeup does not cancel this, and is left for the next blocking call. */
  void now(Commits commits, Consumer<?, ?> consumer) {
    boolean woken = false;
    for (boolean pending = enabled; pending; ) {
      pending = false;
      try {
        commits.sync(TIMEOUT);
      } catch (WakeupException e) {
        woken = true;
        pending = true;
      } catch (KafkaException e) {
        log(e);
      }
    }
    if (woken) {
      consumer.wakeup();
    }
  }

  void stop() {
    enabled = false;
  }

  private static void log(@Nullable Exception failure) {
    if (failure != null) {
      Level level = failure instanceof RetriableException ? Level.DEBUG : Level.WARNING;
      LOG.log(level, "An automatic commit failed, so records may be read again", failure);
    }
  }
}

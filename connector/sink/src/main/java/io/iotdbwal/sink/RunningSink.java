package io.iotdbwal.sink;

import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A started task. It recovers from an outage of the database as from a crash: it drops all that it
 * holds, and starts again from the offsets in the target.
 */
final class RunningSink implements AutoCloseable {
  /** The worker calls {@code put} at least this often, also without records. */
  private static final long TICK_MILLIS = 100;

  /** DuckDB locks its file against other processes, so it is closed after this time unused. */
  private static final long IDLE_MILLIS = 1_000;

  private static final long FIRST_RETRY_MILLIS = 250;
  private static final long LAST_RETRY_MILLIS = 10_000;
  private static final Logger LOG = LoggerFactory.getLogger(RunningSink.class);

  private final SinkConfig config;
  private final Dialect dialect;
  private final SinkTaskContext context;
  private final InstantSource clock;
  private final Database database;
  private final Partitions partitions;
  private @Nullable Session session;
  private @Nullable RuntimeException failure;
  private long retryMillis = FIRST_RETRY_MILLIS;
  private long retryAt;
  private long recordsAt;

  RunningSink(SinkConfig config, SinkTaskContext context, InstantSource clock) {
    this.config = config;
    this.context = context;
    this.clock = clock;
    dialect = config.dialect();
    database = new Database(config);
    partitions = new Partitions(context);
    context.timeout(TICK_MILLIS);
  }

  void assign(Collection<TopicPartition> assigned) {
    partitions.assign(assigned);
  }

  void revoke(Collection<TopicPartition> revoked) {
    run(
        current -> {
          current.flush();
          current.revoke(revoked);
        });
    partitions.revoke(revoked);
  }

  void put(Collection<SinkRecord> records) {
    context.timeout(TICK_MILLIS);
    partitions.startPut();
    long now = clock.millis();
    if (session == null && failure == null && now >= retryAt) {
      startSession();
    }
    run(current -> current.put(records));
    if (failure != null) {
      throw failure;
    }
    if (!records.isEmpty()) {
      recordsAt = now;
    }
    if (session == null) {
      partitions.assigned().forEach(partitions::pause);
      return;
    }
    boolean idle = now - recordsAt >= IDLE_MILLIS && !session.isWaiting();
    if (idle || now - retryAt > LAST_RETRY_MILLIS) {
      retryMillis = FIRST_RETRY_MILLIS;
    }
    if (idle && dialect == Dialect.DUCKDB) {
      database.close();
    }
  }

  /** The consumer group's offsets only serve to monitor the lag. The target's are what counts. */
  Map<TopicPartition, OffsetAndMetadata> committable(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    Map<TopicPartition, OffsetAndMetadata> applied = new HashMap<>();
    run(
        current -> {
          current.flushUnlessBusy();
          consumed.forEach(
              (partition, position) -> {
                long next = Math.min(current.nextOffset(partition), position.offset());
                applied.put(partition, new OffsetAndMetadata(next));
              });
        });
    return applied;
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
      session = null;
    }
    database.close();
  }

  private interface Step {
    void run(Session session) throws SQLException;
  }

  private void startSession() {
    try {
      session = new Session(config, new Target(database), partitions, clock);
      recordsAt = clock.millis();
      LOG.info("Reading on from the offsets in the target");
    } catch (SQLException e) {
      endSession(e);
    }
  }

  /** Only {@code put} throws, since the worker would log an exception of another call and go on. */
  private void run(Step step) {
    try {
      if (session != null) {
        step.run(session);
      }
    } catch (SQLException e) {
      endSession(e);
    } catch (RuntimeException e) {
      close();
      failure = e;
    }
  }

  private void endSession(SQLException cause) {
    close();
    if (!dialect.isTransient(cause)) {
      failure = new ConnectException("Cannot write to the database: " + cause.getMessage(), cause);
      return;
    }
    LOG.warn(
        "Cannot write to the database, and will try again in {} ms: {}",
        retryMillis,
        Json.quote(String.valueOf(cause.getMessage())));
    retryAt = clock.millis() + retryMillis;
    retryMillis = Math.min(2 * retryMillis, LAST_RETRY_MILLIS);
  }
}

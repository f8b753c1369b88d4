package io.iotdbwal.connect.catalog;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionException;
import io.iotdbwal.connection.ConnectionException.Kind;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Threads;
import io.iotdbwal.io.Time;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the catalog on a thread of its own, so that a task never waits for IoTDB. */
public final class CatalogPoller implements CatalogFeed, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogPoller.class);

  /** How soon a request is noticed. */
  private static final long TICK_MILLIS = 50;

  /** However many readings are requested, IoTDB gets this long between two. */
  private static final long MIN_PAUSE_MILLIS = 500;

  private static final long FIRST_BACKOFF_MILLIS = 1000;
  private static final long MAX_BACKOFF_MILLIS = 30_000;

  /**
   * Newer releases lock a user out after five wrong passwords from one host in ten minutes. The
   * tasks together try once in this time, which leaves attempts for the operator.
   */
  private static final long WRONG_PASSWORD_MILLIS = 300_000;

  private final Supplier<Connection> opener;
  private final Listener listener;
  private final Time time;
  private final long intervalMillis;
  private final int tasks;

  /** The kinds of failure that were logged since the last success. */
  private final Set<Kind> reported = EnumSet.noneOf(Kind.class);

  private volatile @Nullable Catalog latest;
  private volatile @Nullable Connection connection;
  private volatile boolean connected;
  private volatile boolean failing;
  private volatile boolean requested;
  private volatile boolean closed;
  private Threads.@Nullable Loop loop;
  private long scheduledAt = Long.MIN_VALUE;
  private long requestsFrom = Long.MIN_VALUE;
  private long backoffMillis = FIRST_BACKOFF_MILLIS;

  /** Takes each reading, on the poller's thread. */
  public interface Listener {
    /**
     * Takes one.
     *
     * @param connection for further queries. Null if the reading was requested between two polls
     */
    void read(Catalog catalog, @Nullable Connection connection);
  }

  /** {@code tasks} is how many of the connector's pollers log in as this user. */
  public CatalogPoller(
      Supplier<Connection> opener, Listener listener, Time time, long intervalMillis, int tasks) {
    this.opener = opener;
    this.listener = listener;
    this.time = time;
    this.intervalMillis = intervalMillis;
    this.tasks = tasks;
  }

  public void start(Threads threads, String connector) {
    loop = threads.repeat(connector, "catalog", this::takeTurn);
  }

  @Override
  public @Nullable Catalog latest() {
    return latest;
  }

  @Override
  public void requestReading() {
    requested = true;
  }

  @Override
  public boolean isFailing() {
    return failing;
  }

  /** Whether the last poll got whole answers. False before the first. */
  public boolean isConnected() {
    return connected;
  }

  @Override
  public void close() {
    closed = true;
    connected = false;
    if (loop != null) {
      loop.cancel();
    }
    disconnect();
  }

  private long takeTurn() {
    long now = time.monotonicMillis();
    boolean scheduled = now >= scheduledAt;
    if (scheduled || (requested && now >= requestsFrom)) {
      requested = false;
      poll(scheduled);
    }
    if (closed) {
      disconnect(); // It may have been opened just as the task stopped.
    }
    return TICK_MILLIS;
  }

  private void poll(boolean scheduled) {
    boolean hasCatalog = false;
    try {
      Catalog catalog = readCatalog();
      if (closed) {
        return; // The slot's files now belong to the task's successor.
      }
      latest = catalog;
      hasCatalog = true;
      failing = false;
      listener.read(catalog, scheduled ? connection : null);
      if (scheduled) {
        succeed();
      }
    } catch (ConnectionException e) {
      fail(e, hasCatalog);
    } catch (RuntimeException | OutOfMemoryError e) {
      disconnect();
      fail(new ConnectionException(Kind.QUERY_FAILED, Text.describe(e), e), hasCatalog);
    }
    failing = !hasCatalog;
    requestsFrom = hasCatalog ? time.monotonicMillis() + MIN_PAUSE_MILLIS : scheduledAt;
  }

  private Catalog readCatalog() {
    Connection old = connection;
    if (old != null) {
      try {
        return old.catalog();
      } catch (ConnectionException e) {
        // A connection that broke while it was idle does not show that IoTDB is down now.
        if (e.kind() != Kind.UNREACHABLE || closed) {
          throw e;
        }
        disconnect();
      }
    }
    Connection opened = opener.get();
    connection = opened;
    return opened.catalog();
  }

  private void succeed() {
    if (!connected) {
      LOG.info("Connected to IoTDB, and read its catalog");
    }
    connected = !closed;
    reported.clear();
    backoffMillis = FIRST_BACKOFF_MILLIS;
    scheduledAt = time.monotonicMillis() + intervalMillis;
  }

  private void fail(ConnectionException failure, boolean hasCatalog) {
    connected = false;
    if (failure.kind() != Kind.QUERY_FAILED) {
      disconnect();
    }
    // Listing devices is costly, so a table that always fails must not shorten a long interval.
    boolean inDevices = hasCatalog && failure.kind() == Kind.QUERY_FAILED;
    backoffMillis =
        Math.min(backoffMillis, Math.max(MAX_BACKOFF_MILLIS, inDevices ? intervalMillis : 0));
    boolean wrongPassword = failure.setting() == ConnectionException.Setting.PASSWORD;
    long pause = wrongPassword ? tasks * WRONG_PASSWORD_MILLIS : backoffMillis;
    if (!closed && reported.add(failure.kind())) {
      LOG.warn(
          "Cannot read IoTDB's catalog: {}. Streaming goes on, and so do the retries{}",
          Text.quote(failure.getMessage()),
          wrongPassword ? ", every %d minutes or at a restart".formatted(pause / 60_000) : "");
    }
    LOG.debug("The poll of IoTDB's catalog failed", failure);
    scheduledAt = time.monotonicMillis() + pause;
    backoffMillis *= 2;
  }

  private void disconnect() {
    Connection open = connection;
    connection = null;
    if (open != null) {
      open.close();
    }
  }
}

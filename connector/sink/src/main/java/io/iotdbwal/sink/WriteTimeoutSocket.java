package io.iotdbwal.sink;

import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A socket that closes itself when a write takes longer than its timeout for reads. A plain one
 * blocks for ever once a server that hangs has let the buffers fill up.
 */
final class WriteTimeoutSocket extends Socket {
  private static final Logger LOG = LoggerFactory.getLogger(WriteTimeoutSocket.class);

  private final Object lock = new Object();
  private boolean writing;
  private long deadlineNanos;

  /** One check serves many writes, since a timer for each would slow a COPY down. */
  private boolean checkIsScheduled;

  @Override
  public OutputStream getOutputStream() throws IOException {
    OutputStream plain = super.getOutputStream();
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        startWrite(getSoTimeout());
        try {
          plain.write(bytes, offset, length);
        } finally {
          endWrite();
        }
      }

      @Override
      public void close() throws IOException {
        plain.close();
      }
    };
  }

  private void startWrite(int timeoutMillis) {
    if (timeoutMillis == 0) {
      return;
    }
    synchronized (lock) {
      writing = true;
      deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
      if (!checkIsScheduled) {
        scheduleCheck();
      }
    }
  }

  private void endWrite() {
    synchronized (lock) {
      writing = false;
    }
  }

  private void scheduleCheck() {
    checkIsScheduled = true;
    long delay = deadlineNanos - System.nanoTime();
    CompletableFuture.delayedExecutor(delay, TimeUnit.NANOSECONDS, Runnable::run)
        .execute(this::check);
  }

  private void check() {
    synchronized (lock) {
      checkIsScheduled = false;
      if (!writing) {
        return;
      }
      if (deadlineNanos - System.nanoTime() > 0) {
        scheduleCheck();
        return;
      }
    }
    LOG.warn("The database has stopped reading, so the connection to it is closed");
    try {
      close();
    } catch (IOException e) {
      LOG.warn("Cannot close the connection to the database: {}", e.getMessage());
    }
  }
}

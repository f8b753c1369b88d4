package io.iotdbwal.io;

/** Runs background jobs, each on a named thread. Tests take the turns by hand instead. */
public interface Threads {
  Threads SYSTEM = new LocalThreads();

  /** Runs a job once. */
  void once(String connector, String job, Runnable action);

  /** Takes a job's turns until it is stopped. A turn that fails is logged, and the next follows. */
  Loop repeat(String connector, String job, Turn turn);

  /** One round of a repeated job. */
  interface Turn {
    /** The result of a job's last turn. */
    long DONE = -1;

    /** Returns the milliseconds until the next turn, or {@link #DONE}. */
    long take() throws InterruptedException;
  }

  /** A repeated job. */
  interface Loop {
    /** Starts no further turn, and waits a short time for the current one to end. */
    void stop();

    /** Starts no further turn, and interrupts the current one. */
    void cancel();
  }
}

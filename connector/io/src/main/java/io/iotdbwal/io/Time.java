package io.iotdbwal.io;

/** The clock. */
public interface Time {
  Time SYSTEM =
      new Time() {
        @Override
        public long wallMillis() {
          return System.currentTimeMillis();
        }

        @Override
        public long monotonicMillis() {
          return System.nanoTime() / 1_000_000;
        }
      };

  /** Milliseconds since 1970, for what people read. */
  long wallMillis();

  /** Milliseconds since any fixed moment, for deadlines. */
  long monotonicMillis();
}

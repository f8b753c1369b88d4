package io.iotdbwal.replay;

/**
 * The limits and delays of replay.
 *
 * @param fragmentIdleMillis how long a quiet live file delays a request that has no end mark
 * @param fragmentHoldMillis how long such a request is delayed while its fragments keep arriving
 * @param nearLiveMillis for how long an unchanged file before the newest is near-live
 * @param finite whether the folder is read once: only its newest file is live, and nothing is held
 * @param cutRequests whether the readable fragments of a request are given although a gap cuts it
 */
public record ReplaySettings(
    int maxEntryBytes,
    long fragmentIdleMillis,
    long fragmentHoldMillis,
    long nearLiveMillis,
    long backoffMillis,
    long maxBackoffMillis,
    boolean finite,
    boolean cutRequests) {

  /** A request that a gap cuts is part of that gap. */
  public ReplaySettings(
      int maxEntryBytes,
      long fragmentIdleMillis,
      long fragmentHoldMillis,
      long nearLiveMillis,
      long backoffMillis,
      long maxBackoffMillis,
      boolean finite) {
    this(
        maxEntryBytes,
        fragmentIdleMillis,
        fragmentHoldMillis,
        nearLiveMillis,
        backoffMillis,
        maxBackoffMillis,
        finite,
        false);
  }

  /** For showing all that some files hold. */
  public ReplaySettings withCutRequests() {
    return new ReplaySettings(
        maxEntryBytes,
        fragmentIdleMillis,
        fragmentHoldMillis,
        nearLiveMillis,
        backoffMillis,
        maxBackoffMillis,
        finite,
        true);
  }
}

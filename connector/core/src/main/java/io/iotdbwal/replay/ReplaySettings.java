package io.iotdbwal.replay;

/**
 * The limits and delays of replay.
 *
 * @param fragmentIdleMillis how long a quiet live file delays a request that has no end mark
 * @param fragmentHoldMillis how long such a request is delayed while its fragments keep arriving
 * @param nearLiveMillis for how long an unchanged file before the newest is near-live
 * @param finite whether the folder is read once: only its newest file is live, and nothing is held
 */
public record ReplaySettings(
    int maxEntryBytes,
    long fragmentIdleMillis,
    long fragmentHoldMillis,
    long nearLiveMillis,
    long backoffMillis,
    long maxBackoffMillis,
    boolean finite) {}

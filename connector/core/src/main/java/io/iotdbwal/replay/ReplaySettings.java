package io.iotdbwal.replay;

/**
 * The limits and delays of replay.
 *
 * @param fragmentIdleMillis how long a quiet live file delays a request that has no end mark
 * @param finite whether the folder is read once: only its newest file is live, and nothing is held
 */
public record ReplaySettings(
    int maxEntryBytes,
    long fragmentIdleMillis,
    long backoffMillis,
    long maxBackoffMillis,
    boolean finite) {}

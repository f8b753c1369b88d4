package io.iotdbwal.io;

/**
 * A file's state at one moment. Equal stamps mean that the file has not changed.
 *
 * @param identity equal for all names of one file
 */
public record FileStamp(Object identity, long length, long modifiedNanos, boolean folder) {}

package io.iotdbwal.io;

/**
 * Tells a folder from another that had its name before. It stays the same through a reboot.
 *
 * @param createdNanos {@link #UNKNOWN} unless both the file system and the JDK report creation
 *     times
 */
public record FolderId(long inode, long createdNanos) {
  public static final long UNKNOWN = -1;

  /** False proves nothing, since a new folder often gets the inode of a deleted one. */
  public boolean differsFrom(FolderId other) {
    return inode != other.inode
        || (createdNanos != other.createdNanos
            && createdNanos != UNKNOWN
            && other.createdNanos != UNKNOWN);
  }
}

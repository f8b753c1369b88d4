package io.iotdbwal.slot;

/**
 * What the slot costs. Files that IoTDB still has are not counted.
 *
 * @param headroom bytes until the limit or the free-space floor, whichever is nearer
 * @param limit the one in force
 * @param evicted the evicted files that the stored offset has not passed
 */
public record SlotUsage(long bytes, long files, long headroom, long limit, long evicted) {
  /** Whether the free-space floor is nearer than the limit. */
  public boolean isBoundByDisk() {
    return headroom < limit - bytes;
  }
}

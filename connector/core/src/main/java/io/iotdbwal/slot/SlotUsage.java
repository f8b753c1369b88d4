package io.iotdbwal.slot;

/**
 * What the slot costs. Files that IoTDB still has are not counted.
 *
 * @param headroom bytes until the limit or the free-space floor, whichever is nearer
 */
public record SlotUsage(long bytes, long files, long headroom, long limit) {}

package io.iotdbwal.slot;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a node has stored of one region's owner.
 *
 * @param owner a DataNode's id, or {@link #NOBODY}
 * @param replicas the nodes that had the region when IoTDB last confirmed the owner
 * @param term that of this node's records, or 0 if it has never owned the region
 * @param generation the slot's number for the folder that this node had when it became the owner
 * @param unconfirmed whether this node has gone on publishing while IoTDB did not answer
 * @param handovers how often this node has seen the owner change
 * @param takeover null unless this node has taken over, and Kafka may lack the gap event
 * @param tables all that the region's database was seen to have. Another owner may have published
 *     rows of a table that is gone from this node's files
 */
public record Ownership(
    int owner,
    Set<Integer> replicas,
    long term,
    long generation,
    boolean unconfirmed,
    long handovers,
    @Nullable Takeover takeover,
    Set<String> tables) {
  /** The owner of a region that the filters leave out, or one that is not known. */
  public static final int NOBODY = -1;

  /**
   * How this node became the owner.
   *
   * @param from the owner before, or {@link #NOBODY}
   * @param epoch that of the gap event, which Kafka has once the stored offset is in a later one
   */
  public record Takeover(int from, long epoch) {}

  /** Whether a node other than this one publishes the region. */
  public boolean isOwnedByOther(int node) {
    return owner != node && owner != NOBODY;
  }
}

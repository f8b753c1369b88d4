package io.iotdbwal.connect.owner;

import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Slot;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rule that a connector cannot go back from {@code replicated.inserts=owner}. */
public final class FormerOwner {
  private FormerOwner() {}

  /**
   * Why a connector with this slot, if it has one, may not start without owners. Null if it may.
   */
  public static @Nullable SetupException refusal(@Nullable Slot slot) throws IOException {
    return slot == null || slot.owners().isEmpty()
        ? null
        : new SetupException(
            "The connector has run under replicated.inserts=owner, and will not start without it,"
                + " since consumers would ignore its records",
            "Set replicated.inserts=owner. To do without, use a new name and a new topic.prefix");
  }
}

package io.iotdbwal.connect.owner;

import io.iotdbwal.source.Checkpoint;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a region's stream shares with its ownership.
 *
 * @param term that of the next record
 * @param isInService whether the node's replica gets the region's writes
 * @param stored takes each offset that Connect has stored, on any thread
 */
public record Tenure(
    Supplier<@Nullable Long> term, BooleanSupplier isInService, Consumer<Checkpoint> stored) {
  /** For a region that has no owner. */
  public static final Tenure NONE = new Tenure(() -> null, () -> true, offset -> {});
}

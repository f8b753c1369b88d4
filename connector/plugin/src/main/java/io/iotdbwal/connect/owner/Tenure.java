package io.iotdbwal.connect.owner;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a region's stream needs to know of its ownership. Both answers can change.
 *
 * @param term that of the next record
 * @param isInService whether the node's replica gets the region's writes
 */
public record Tenure(Supplier<@Nullable Long> term, BooleanSupplier isInService) {
  /** For a region that has no owner. */
  public static final Tenure NONE = new Tenure(() -> null, () -> true);
}

package io.iotdbwal.replay;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a region's epochs through restarts, apart from Connect's offsets. */
public interface EpochStore {
  /** With no slot, there is nowhere to keep them. */
  EpochStore NONE = List::of;

  /** In no order. An epoch can occur in several states. */
  List<Epoch> read() throws IOException;

  /** {@code before} is the state that was last read or written, or null for a new epoch. */
  default void write(@Nullable Epoch before, Epoch now) throws IOException {}
}

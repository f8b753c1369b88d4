package io.iotdbwal.model;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One existence of a region's folder, as the server knows it. */
final class Generation {
  final String region;

  /** Rises with each generation of any region. Unrelated to the slot's numbers. */
  final int number;

  /** The files that the folder has now, oldest first. */
  final List<LogFile> files = new ArrayList<>();

  /** The version ids of the files that an accident has damaged. */
  final Set<Long> damaged = new HashSet<>();

  /** The search index of the next request. */
  long nextIndex = 1;

  /** Whether the last request has a further fragment to come. */
  boolean requestOpen;

  /** Whether the connector had a chance to see this folder: see {@link Server#noteSeen}. */
  boolean seen;

  /** Whether Connect has stored an offset that accounts for this folder's removal. */
  boolean removalStored;

  /** Whether a task with no slot has started without a way to know of this folder. */
  boolean untraceable;

  Generation(String region, int number) {
    this.region = region;
    this.number = number;
  }

  LogFile newest() {
    return files.get(files.size() - 1);
  }

  List<LogFile> older() {
    return List.copyOf(files.subList(0, files.size() - 1));
  }

  boolean isRemoved() {
    return files.isEmpty();
  }

  @Override
  public String toString() {
    return region + " (generation " + number + ")";
  }
}

package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Deletion;
import io.iotdbwal.client.apply.Device;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One {@link Stamp#sender}'s deletes of the same devices and fields, at any times. */
final class DeletedTimes {
  private record Span(long from, long to, Stamp stamp) {}

  private final Deletion example;
  private final List<Span> spans = new ArrayList<>(1);

  /** The last delete from each time up to the next. Null until it is needed. */
  private @Nullable NavigableMap<Long, @Nullable Stamp> steps;

  DeletedTimes(Deletion example) {
    this.example = example;
  }

  void add(long from, long to, Stamp stamp) {
    spans.add(new Span(from, to, stamp));
    steps = null;
  }

  boolean covers(Device device, String field) {
    return example.covers(device, field);
  }

  /** The last in Kafka of those that cover a time. */
  @Nullable Stamp last(long time) {
    if (steps == null) {
      steps = steps();
    }
    Map.Entry<Long, @Nullable Stamp> step = steps.floorEntry(time);
    return step == null ? null : step.getValue();
  }

  private NavigableMap<Long, @Nullable Stamp> steps() {
    NavigableMap<Long, @Nullable Stamp> all = new TreeMap<>();
    for (Span span : spans) {
      all.put(span.from(), null);
      if (span.to() < Long.MAX_VALUE) {
        all.put(span.to() + 1, null);
      }
    }
    Queue<Span> ahead = new PriorityQueue<>(Comparator.comparingLong(Span::from));
    ahead.addAll(spans);
    // The last in Kafka is on top, and one that has ended leaves once it gets there.
    Queue<Span> begun = new PriorityQueue<>((a, b) -> b.stamp().order(a.stamp()));
    for (Map.Entry<Long, @Nullable Stamp> step : all.entrySet()) {
      while (!ahead.isEmpty() && ahead.element().from() <= step.getKey()) {
        begun.add(ahead.remove());
      }
      while (!begun.isEmpty() && begun.element().to() < step.getKey()) {
        begun.remove();
      }
      step.setValue(begun.isEmpty() ? null : begun.element().stamp());
    }
    return all;
  }
}

package io.iotdbwal.format;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TagCondition;
import io.iotdbwal.change.TreeDelete;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a delete into flat alternatives. */
final class DeleteDecoder {
  private final Bytes in;
  private final List<TagCondition> conditions = new ArrayList<>();

  /** The intersection of the predicate's sets of devices, or null if it has no such set. */
  private @Nullable Set<List<@Nullable String>> devices;

  private DeleteDecoder(Bytes in) {
    this.in = in;
  }

  static List<Change> tree(Bytes in) {
    List<String> paths = new ArrayList<>();
    for (int i = in.i32(); i > 0; i--) {
      paths.add(in.str());
    }
    long from = in.i64();
    long to = in.i64();
    return paths.stream().<Change>map(path -> new TreeDelete(path, from, to)).toList();
  }

  static List<Change> table(Bytes in) {
    List<Change> alternatives = new ArrayList<>();
    for (int items = in.zvar(); items > 0; items--) {
      new DeleteDecoder(in).item(alternatives);
    }
    return alternatives;
  }

  /** One item of a table delete, as a deletion file has it. */
  static List<TableDelete> tableItem(Bytes in) {
    List<TableDelete> alternatives = new ArrayList<>();
    new DeleteDecoder(in).item(alternatives);
    return alternatives;
  }

  private void item(List<? super TableDelete> alternatives) {
    in.skip(Byte.BYTES); // Grammar.TABLE_DELETION
    long from = in.i64();
    long to = in.i64();
    String table = in.vstr();
    predicate();
    List<String> columns = Stream.generate(in::vstr).limit(in.zvar()).toList();
    if (devices == null) {
      alternatives.add(new TableDelete(table, from, to, List.copyOf(conditions), null, columns));
      return;
    }
    // A device id gives every tag, so the other conditions can be evaluated here.
    for (List<@Nullable String> device : devices) {
      if (conditions.stream().allMatch(c -> c.accepts(segment(device, c.tag())))) {
        List<TagCondition> match =
            IntStream.range(1, device.size())
                .mapToObj(tag -> TagCondition.is(tag, device.get(tag)))
                .toList();
        alternatives.add(new TableDelete(table, from, to, match, match.size(), columns));
      }
    }
  }

  private void predicate() {
    switch (in.i8()) {
      case Grammar.DEVICE -> restrictToDevices(1);
      case Grammar.ANY_DEVICE_OF -> restrictToDevices(in.zvar());
      case Grammar.SEGMENT_EQUALS -> {
        String value = in.nullableVstr();
        conditions.add(TagCondition.is(in.zvar(), value));
      }
      case Grammar.SEGMENT_NOT_NULL ->
          conditions.add(new TagCondition(in.zvar(), TagCondition.Test.NOT_NULL, null));
      case Grammar.ALL_OF -> {
        for (int i = in.zvar(); i > 0; i--) {
          predicate();
        }
      }
      default -> {} // Grammar.EVERY_DEVICE
    }
  }

  private void restrictToDevices(int count) {
    Set<List<@Nullable String>> named = new LinkedHashSet<>();
    for (int i = 0; i < count; i++) {
      List<@Nullable String> segments = new ArrayList<>();
      for (int left = in.uvar(); left > 0; left--) {
        segments.add(in.nullableVstr());
      }
      named.add(segments);
    }
    if (devices == null) {
      devices = named;
    } else {
      devices.retainAll(named);
    }
  }

  private static @Nullable String segment(List<@Nullable String> device, int number) {
    return number < device.size() ? device.get(number) : null;
  }
}

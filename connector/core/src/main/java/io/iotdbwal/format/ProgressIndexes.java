package io.iotdbwal.format;

import io.iotdbwal.format.ResourceFile.LoadMark;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Collects search indexes and load marks from the progress indexes of a {@code .resource} file. */
final class ProgressIndexes {
  // The types, by IoTDB's names for them.
  private static final int MINIMUM = 1;
  private static final int IOT = 2;
  private static final int SIMPLE = 3;
  private static final int RECOVER = 4;
  private static final int HYBRID = 5;
  private static final int META = 6;
  private static final int TIME_WINDOW_STATE = 7;
  private static final int STATE = 8;

  private static final int MAX_NESTING = 8;
  private static final int MAX_KEPT = 1 << 16;

  private final EntryStream in;
  private final Fields fields;
  private final Map<Integer, Long> searchIndexes = new HashMap<>();
  private final Set<LoadMark> marks = new HashSet<>();

  ProgressIndexes(EntryStream in, Fields fields) {
    this.in = in;
    this.fields = fields;
  }

  Map<Integer, Long> searchIndexes() {
    return searchIndexes;
  }

  Set<LoadMark> marks() {
    return marks;
  }

  void read() throws IOException {
    read(0);
  }

  private void read(int depth) throws IOException {
    if (depth > MAX_NESTING) {
      throw new CorruptWalException("progress indexes are nested over " + MAX_NESTING + " deep");
    }
    int type = in.i16();
    switch (type) {
      case MINIMUM -> {}
      case IOT -> {
        for (int i = nodeCount(); i > 0; i--) {
          searchIndexes.merge(in.i32(), in.i64(), Math::max);
        }
      }
      case SIMPLE -> in.skip(Integer.BYTES + Long.BYTES);
      case RECOVER -> {
        for (int i = nodeCount(); i > 0; i--) {
          marks.add(mark());
        }
      }
      case HYBRID -> {
        for (int i = fields.count("a count of progress indexes"); i > 0; i--) {
          in.skip(Short.BYTES); // The type, which the index repeats
          read(depth + 1);
        }
      }
      case META -> in.skip(Long.BYTES);
      case TIME_WINDOW_STATE -> states(Grammar.TIME_BYTES);
      case STATE -> {
        in.skip(Long.BYTES); // A version
        states(0);
        read(depth + 1);
      }
      default -> throw new CorruptWalException("the progress index type " + type + " is unknown");
    }
  }

  private int nodeCount() throws IOException {
    int nodes = fields.count("a node count");
    if (nodes > MAX_KEPT - searchIndexes.size() - marks.size()) {
      throw new CorruptWalException(
          "a node count of %s passes the limit of %s".formatted(nodes, MAX_KEPT));
    }
    return nodes;
  }

  private LoadMark mark() throws IOException {
    int node = in.i32();
    int type = in.i16();
    if (type != SIMPLE) {
      throw new CorruptWalException("a load mark has the type " + type);
    }
    return new LoadMark(node, in.i32(), in.i64());
  }

  /** Passes the states of a pipe's processor: keys and values, with some bytes between them. */
  private void states(int between) throws IOException {
    for (int i = fields.count("a count of states"); i > 0; i--) {
      fields.nullableString("a key's length");
      in.skip(between);
      fields.nullableString("a state's length");
    }
  }
}

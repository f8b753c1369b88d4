package io.iotdbwal.format;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Column.Category;
import io.iotdbwal.change.Columns;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every insert repeats its schemas in full. This parses each distinct list once. */
final class ColumnsCache {
  private static final int MAX_BYTES = 2 << 20;

  private final Map<ByteBuffer, Schemas> known = new HashMap<>();
  private int knownBytes;
  private @Nullable Schemas last;

  /** One list of schemas, as logged and as parsed. */
  static final class Schemas {
    final Columns fields;
    private final byte[] logged;
    private byte[] loggedCategories = Buffers.EMPTY;
    private Columns categorized;

    private Schemas(byte[] logged, Columns fields) {
      this.logged = logged;
      this.fields = fields;
      this.categorized = fields;
    }

    /** Reads the categories that end a table insert. */
    Columns withCategories(Bytes in) throws CorruptWalException {
      int from = in.skip(fields.size());
      if (!Arrays.equals(in.array, from, in.at, loggedCategories, 0, loggedCategories.length)) {
        loggedCategories = Arrays.copyOfRange(in.array, from, in.at);
        Column[] columns = new Column[fields.size()];
        for (int i = 0; i < columns.length; i++) {
          Column field = fields.get(i);
          columns[i] =
              new Column(field.name(), field.type(), TypeCodes.category(loggedCategories[i]));
        }
        categorized = new Columns(columns);
      }
      return categorized;
    }
  }

  /** Reads a counted list of schemas. */
  Schemas read(Bytes in) throws CorruptWalException {
    int from = in.at;
    if (last != null) {
      int length = last.logged.length;
      if (length <= in.array.length - from
          && Arrays.equals(in.array, from, from + length, last.logged, 0, length)) {
        in.skip(length);
        return last;
      }
    }
    for (int i = in.i32(); i > 0; i--) {
      in.skipSized();
      skipRestOfSchema(in);
    }
    Schemas schemas = known.get(ByteBuffer.wrap(in.array, from, in.at - from));
    if (schemas == null) {
      schemas = parse(Arrays.copyOfRange(in.array, from, in.at));
      if (knownBytes > MAX_BYTES) {
        known.clear();
        knownBytes = 0;
      }
      known.put(ByteBuffer.wrap(schemas.logged), schemas);
      knownBytes += schemas.logged.length;
    }
    last = schemas;
    return schemas;
  }

  private static Schemas parse(byte[] logged) throws CorruptWalException {
    Bytes in = new Bytes(logged, 0);
    Column[] columns = new Column[in.i32()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Column(in.str(), TypeCodes.of(logged[in.at]), Category.FIELD);
      skipRestOfSchema(in);
    }
    return new Schemas(logged, new Columns(columns));
  }

  private static void skipRestOfSchema(Bytes in) {
    in.skip(Grammar.TYPE_CODE_BYTES + Grammar.ENCODING_AND_COMPRESSOR_BYTES);
    for (long i = Grammar.STRINGS_PER_PROPERTY * in.i32(); i > 0; i--) {
      in.skipSized();
    }
  }
}

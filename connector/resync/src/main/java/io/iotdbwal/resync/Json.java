package io.iotdbwal.resync;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;

/** The stored form of resync state. The names of the records' components are part of it. */
final class Json {
  private static final ObjectMapper TREE = mapper(TreeDelete.class);
  private static final ObjectMapper TABLE = mapper(TableDelete.class);

  private Json() {}

  static byte[] write(Object value) {
    try {
      return TREE.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** {@code table} says of which model the deletes are. */
  static <T> T read(byte[] bytes, Class<T> type, boolean table) throws IOException {
    T value = (table ? TABLE : TREE).readValue(bytes, type);
    if (value == null) {
      throw new IOException("it holds only null");
    }
    return value;
  }

  /** The format version of a stored file, or 0 if it states none. */
  static int version(byte[] bytes) throws IOException {
    try (JsonParser parser = TREE.createParser(bytes)) {
      // It is the first field, and an inventory is too large to be read twice.
      parser.nextToken();
      return "version".equals(parser.nextFieldName()) ? parser.nextIntValue(0) : 0;
    }
  }

  /** Equal for equal deletes, in every process. */
  static long digest(Delete delete) {
    return UUID.nameUUIDFromBytes(write(delete)).getMostSignificantBits();
  }

  private static ObjectMapper mapper(Class<? extends Delete> deletes) {
    KeyDeserializer names =
        new KeyDeserializer() {
          @Override
          public Object deserializeKey(String key, DeserializationContext context)
              throws IOException {
            DataFileName name = DataFileName.parse(key);
            if (name == null) {
              throw context.weirdKeyException(DataFileName.class, key, "not a TsFile's name");
            }
            return name;
          }
        };
    return JsonMapper.builder()
        .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
        .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
        .addModule(
            new SimpleModule()
                .addAbstractTypeMapping(Delete.class, deletes)
                .addKeyDeserializer(DataFileName.class, names))
        .build();
  }
}

package io.iotdbwal.connect.record;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills ordinary structs without {@link Struct#put}, which validates each value, walks all that is
 * nested in it, and prepares an error message for each. That would take a quarter of a task's time,
 * and can find nothing: a cell's schema and its value both follow from its column's type.
 *
 * <p>Connect has no public way round it, so this writes to the struct's private array. On a worker
 * where that does not work, it calls {@code put}.
 */
final class Structs {
  private static final Logger LOG = LoggerFactory.getLogger(Structs.class);
  private static final @Nullable VarHandle VALUES = findValues("values");

  private Structs() {}

  /** The value must fit the field, which must be one of the struct's. */
  static void set(Struct struct, Field field, @Nullable Object value) {
    set(VALUES, struct, field, value);
  }

  static void set(@Nullable VarHandle values, Struct struct, Field field, @Nullable Object value) {
    if (values == null) {
      struct.put(field, value);
    } else {
      ((@Nullable Object[]) values.get(struct))[field.index()] = value;
    }
  }

  /** Null unless writing to the array of this name does just what {@code put} does. */
  static @Nullable VarHandle findValues(String name) {
    Schema pair =
        SchemaBuilder.struct()
            .field("left", Schema.OPTIONAL_STRING_SCHEMA)
            .field("right", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    try {
      VarHandle values =
          MethodHandles.privateLookupIn(Struct.class, MethodHandles.lookup())
              .findVarHandle(Struct.class, name, Object[].class);
      Struct probe = new Struct(pair);
      set(values, probe, pair.field("right"), name);
      if (name.equals(probe.get("right")) && probe.equals(new Struct(pair).put("right", name))) {
        return values;
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      LOG.debug("Cannot reach the values of a Struct", e);
    }
    LOG.info("This worker's Struct cannot be filled directly. Records are the same, but slower");
    return null;
  }
}

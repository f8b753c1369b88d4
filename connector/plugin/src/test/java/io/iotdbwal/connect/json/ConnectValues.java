package io.iotdbwal.connect.json;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;

/** Arbitrary schemas and values, such as a transformation might make. */
final class ConnectValues {
  private static final long DAY = 86_400_000;
  private static final String CHARACTERS = "az /\"\\\n\u0001\u007fé温😀";
  private static final double[] EDGES = {Double.NaN, Double.NEGATIVE_INFINITY, -0.0, 2e23, 1e-5};

  private final Random random;

  ConnectValues(Random random) {
    this.random = random;
  }

  Schema schema(int depth) {
    SchemaBuilder builder =
        switch (random.nextInt(depth == 0 ? 7 : 14)) {
          case 0 -> Decimal.builder(2);
          case 1 ->
              List.of(Date.builder(), Time.builder(), Timestamp.builder()).get(random.nextInt(3));
          case 2, 3, 4, 5, 6 -> SchemaBuilder.type(Schema.Type.values()[random.nextInt(9)]);
          case 7, 8 -> SchemaBuilder.array(schema(depth - 1));
          case 9 -> SchemaBuilder.map(Schema.OPTIONAL_STRING_SCHEMA, schema(depth - 1));
          case 10 -> SchemaBuilder.map(schema(0), schema(depth - 1));
          default -> {
            SchemaBuilder struct = SchemaBuilder.struct().name("some.Name");
            IntStream.range(0, random.nextInt(5))
                .forEach(i -> struct.field(i + text(), schema(depth - 1)));
            yield struct;
          }
        };
    if (builder.type().isPrimitive() && random.nextInt(4) == 0) {
      builder.defaultValue(value(builder.build()));
    }
    return (random.nextBoolean() ? builder.optional() : builder).build();
  }

  Object value(Schema schema) {
    if (schema.isOptional() && random.nextInt(4) == 0) {
      return null;
    }
    return switch (Objects.toString(schema.name())) {
      case Decimal.LOGICAL_NAME -> BigDecimal.valueOf(random.nextInt(), 2);
      case Date.LOGICAL_NAME -> new java.util.Date(random.nextInt(-9999, 9999) * DAY);
      case Time.LOGICAL_NAME -> new java.util.Date(random.nextLong(DAY));
      case Timestamp.LOGICAL_NAME -> new java.util.Date(random.nextLong());
      default -> plain(schema);
    };
  }

  Object schemaless(int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 6)) {
      case 0 -> value(SchemaBuilder.type(Schema.Type.values()[random.nextInt(8)]).optional());
      case 1 -> new byte[random.nextInt(100)];
      case 2, 3 -> list(() -> schemaless(depth - 1));
      case 4 -> map(this::text, () -> schemaless(depth - 1));
      default -> map(() -> schemaless(0), () -> schemaless(depth - 1));
    };
  }

  private Object plain(Schema schema) {
    double real =
        random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : random.nextGaussian();
    return switch (schema.type()) {
      case INT8 -> Byte.valueOf((byte) random.nextInt());
      case INT16 -> Short.valueOf((short) random.nextInt());
      case INT32 -> Integer.valueOf(random.nextInt());
      case INT64 -> Long.valueOf(random.nextLong());
      case FLOAT32 -> Float.valueOf((float) real);
      case FLOAT64 -> Double.valueOf(real);
      case BOOLEAN -> random.nextBoolean();
      case STRING -> text();
      case BYTES -> {
        byte[] bytes = text().repeat(9).getBytes(StandardCharsets.UTF_8);
        yield random.nextBoolean() ? bytes : ByteBuffer.wrap(bytes);
      }
      case ARRAY -> list(() -> value(schema.valueSchema()));
      case MAP -> map(() -> value(schema.keySchema()), () -> value(schema.valueSchema()));
      case STRUCT -> {
        Struct struct = new Struct(schema);
        schema.fields().forEach(field -> struct.put(field, value(field.schema())));
        yield struct;
      }
    };
  }

  private List<Object> list(Supplier<Object> item) {
    return Stream.generate(item).limit(random.nextInt(4)).toList();
  }

  private Map<Object, Object> map(Supplier<Object> key, Supplier<Object> value) {
    Map<Object, Object> map = new LinkedHashMap<>();
    list(key).forEach(each -> map.put(each, value.get()));
    return map;
  }

  /** Lone surrogates included. */
  private String text() {
    StringBuilder text = new StringBuilder();
    random
        .ints(1 + random.nextInt(6), 0, CHARACTERS.length())
        .forEach(i -> text.append(CHARACTERS.charAt(i)));
    return text.toString();
  }
}

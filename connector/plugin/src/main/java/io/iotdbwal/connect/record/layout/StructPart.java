package io.iotdbwal.connect.record.layout;

import io.iotdbwal.connect.json.JsonName;
import io.iotdbwal.connect.json.JsonWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** A struct, with a part for each of its fields. */
final class StructPart<T> implements Part<T> {
  private record Member<T>(Field field, JsonName name, Part<? super T> part) {}

  private final Schema schema;
  private final List<Member<T>> members = new ArrayList<>();
  private final boolean validWhenEmpty;

  private StructPart(Schema schema, List<Part<? super T>> parts) {
    this.schema = schema;
    for (Field field : schema.fields()) {
      members.add(new Member<>(field, new JsonName(field.name()), parts.get(field.index())));
    }
    validWhenEmpty = parts.stream().allMatch(part -> part.schema().isOptional());
  }

  static <T> Builder<T> named(String name) {
    return new Builder<>(SchemaBuilder.struct().name(name));
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Struct value(T content, RecordContext context) {
    return fill(new Struct(schema), content, context);
  }

  /** {@link Struct#put} validates all that is nested in a value, so this is attached first. */
  @Override
  public void put(T content, RecordContext context, Struct into, Field field) {
    if (validWhenEmpty) {
      Struct struct = new Struct(schema);
      into.put(field, struct);
      fill(struct, content, context);
    } else {
      into.put(field, value(content, context));
    }
  }

  @Override
  public void write(T content, RecordContext context, JsonWriter out) {
    JsonGenerator json = out.generator();
    json.writeStartObject();
    for (Member<T> member : members) {
      member.name().write(json);
      member.part().write(content, context, out);
    }
    json.writeEndObject();
  }

  private Struct fill(Struct struct, T content, RecordContext context) {
    for (Member<T> member : members) {
      member.part().put(content, context, struct, member.field());
    }
    return struct;
  }

  /** Takes the fields in their order. */
  static final class Builder<T> {
    private final SchemaBuilder schema;
    private final List<Part<? super T>> parts = new ArrayList<>();

    private Builder(SchemaBuilder schema) {
      this.schema = schema;
    }

    Builder<T> optional() {
      schema.optional();
      return this;
    }

    Builder<T> field(String name, Part<? super T> part) {
      schema.field(name, part.schema());
      parts.add(part);
      return this;
    }

    Builder<T> field(
        String name, Schema type, BiFunction<T, RecordContext, @Nullable Object> getter) {
      return field(name, Part.of(type, getter));
    }

    StructPart<T> build() {
      return new StructPart<>(schema.build(), parts);
    }
  }
}

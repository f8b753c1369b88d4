package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Device;
import io.iotdbwal.verify.RowSorter.Cursor;
import io.iotdbwal.verify.RowSorter.Entry;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The rows of Kafka's inserts and of IoTDB's answers, which it gives back by device and time. */
final class RowStore implements Closeable {
  private static final int MAX_FIXED_BYTES = Integer.BYTES + 1 + Long.BYTES;

  private enum Tag {
    BOOLEAN,
    LONG,
    FLOAT,
    DOUBLE,
    BYTES,
    DATE,
    ROUNDED
  }

  private static final Tag[] TAGS = Tag.values();

  /** Gets a row's selected cells, then its logged ones in the order read, and then its end. */
  interface Visitor {
    /** Returns whether the device's rows are wanted. */
    boolean beginDevice(Device device);

    void returned(Reading reading);

    void selected(Reading reading, String field, Object value);

    void logged(Stamp stamp, String field, Object value);

    void endRow(long time);
  }

  private final RowSorter sorter;
  private final Numbering<Device> devices = new Numbering<>();
  private final Numbering<String> fields = new Numbering<>();
  private ByteBuffer body = ByteBuffer.allocate(1 << 12);

  RowStore(RowSorter sorter) {
    this.sorter = sorter;
  }

  /** {@code values} gives one of {@link Values} or null, for an index into {@code names}. */
  void addLogged(
      Device device,
      long time,
      Stamp stamp,
      List<String> names,
      IntFunction<@Nullable Object> values) {
    stamp.write(body.clear());
    add(device, time, true, names, values);
  }

  void addSelected(
      Device device,
      long time,
      Reading reading,
      List<String> names,
      IntFunction<@Nullable Object> values) {
    body.clear().put((byte) reading.index());
    add(device, time, false, names, values);
  }

  long size() {
    return sorter.size();
  }

  void visit(Visitor visitor, Progress progress) throws IOException {
    Cursor cursor = sorter.read();
    Entry last = null;
    boolean wanted = false;
    long count = 0;
    for (Entry entry = cursor.next(); entry != null; entry = cursor.next()) {
      boolean otherDevice = last == null || last.device() != entry.device();
      if (wanted && last != null && (otherDevice || last.time() != entry.time())) {
        visitor.endRow(last.time());
      }
      if (otherDevice) {
        wanted = visitor.beginDevice(devices.get(entry.device()));
      }
      if (wanted) {
        decode(entry, visitor);
      }
      last = entry;
      if (++count % Progress.STEP == 0) {
        progress.show("Comparing: %d%%".formatted(100 * count / sorter.size()));
      }
    }
    if (wanted && last != null) {
      visitor.endRow(last.time());
    }
  }

  @Override
  public void close() throws IOException {
    sorter.close();
  }

  private void add(
      Device device,
      long time,
      boolean logged,
      List<String> names,
      IntFunction<@Nullable Object> values) {
    for (int i = 0; i < names.size(); i++) {
      Object value = values.apply(i);
      if (value != null) {
        reserve(MAX_FIXED_BYTES + (value instanceof byte[] bytes ? bytes.length : 0));
        body.putInt(fields.numberOf(names.get(i)));
        write(value);
      }
    }
    try {
      byte[] bytes = Arrays.copyOf(body.array(), body.position());
      sorter.add(new Entry(devices.numberOf(device), time, logged, bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void reserve(int bytes) {
    if (body.remaining() < bytes) {
      body = ByteBuffer.allocate(2 * body.capacity() + bytes).put(body.flip());
    }
  }

  private void write(Object value) {
    if (value instanceof Double number) {
      tag(Tag.DOUBLE).putDouble(number);
    } else if (value instanceof Long number) {
      tag(Tag.LONG).putLong(number);
    } else if (value instanceof Float number) {
      tag(Tag.FLOAT).putFloat(number);
    } else if (value instanceof Boolean flag) {
      tag(Tag.BOOLEAN).put((byte) (flag ? 1 : 0));
    } else if (value instanceof byte[] bytes) {
      tag(Tag.BYTES).putInt(bytes.length).put(bytes);
    } else if (value instanceof LocalDate date) {
      tag(Tag.DATE).putLong(date.toEpochDay());
    } else if (value == Values.Rounded.VALUE) {
      tag(Tag.ROUNDED);
    } else {
      throw new IllegalArgumentException("A cell cannot be a " + value.getClass());
    }
  }

  @SuppressWarnings("EnumOrdinal") // The files do not outlive the process.
  private ByteBuffer tag(Tag tag) {
    return body.put((byte) tag.ordinal());
  }

  private void decode(Entry entry, Visitor visitor) {
    ByteBuffer in = ByteBuffer.wrap(entry.body());
    if (entry.logged()) {
      Stamp stamp = Stamp.read(in);
      while (in.hasRemaining()) {
        visitor.logged(stamp, fields.get(in.getInt()), read(in));
      }
    } else {
      Reading reading = Reading.ofIndex(in.get());
      visitor.returned(reading);
      while (in.hasRemaining()) {
        visitor.selected(reading, fields.get(in.getInt()), read(in));
      }
    }
  }

  private static Object read(ByteBuffer in) {
    return switch (TAGS[in.get()]) {
      case BOOLEAN -> in.get() != 0;
      case LONG -> in.getLong();
      case FLOAT -> in.getFloat();
      case DOUBLE -> in.getDouble();
      case DATE -> LocalDate.ofEpochDay(in.getLong());
      case ROUNDED -> Values.Rounded.VALUE;
      case BYTES -> {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        yield bytes;
      }
    };
  }
}

package io.iotdbwal.sink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * A running {@code COPY FROM STDIN} in PostgreSQL's binary format. Rows are sent as they come, so
 * the server stores some while the next are encoded. After an exception, close the connection.
 */
final class BinaryCopy {
  private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1);
  private static final int NULL_LENGTH = -1;
  private static final short END_OF_ROWS = -1;
  private static final int FIRST_DAY = Math.toIntExact(LocalDate.of(2000, 1, 1).toEpochDay());

  private final ByteBuffer buffer = ByteBuffer.allocate(64 << 10);
  private final CopyIn copy;
  private final short columns;

  BinaryCopy(Database database, String table, List<String> columns) throws SQLException {
    this.columns = (short) columns.size();
    String names = columns.stream().map(SqlNames::quote).collect(joining(", "));
    copy =
        database
            .connect()
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn(
                "COPY %s (%s) FROM STDIN (FORMAT binary)".formatted(database.table(table), names));
    // The header has no flags and no extension.
    buffer.put(SIGNATURE).putInt(0).putInt(0);
  }

  /** A value for each column must follow. */
  void startRow() throws SQLException {
    room(Short.BYTES).putShort(columns);
  }

  void int32(int value) throws SQLException {
    value(Integer.BYTES).putInt(value);
  }

  void int64(long value) throws SQLException {
    value(Long.BYTES).putLong(value);
  }

  void uuid(UUID value) throws SQLException {
    value(2 * Long.BYTES)
        .putLong(value.getMostSignificantBits())
        .putLong(value.getLeastSignificantBits());
  }

  /** Takes what {@link SqlType#toElement} gives. A text is sent as its UTF-8 bytes. */
  void element(SqlType type, @Nullable Object element) throws SQLException {
    if (element == null) {
      room(Integer.BYTES).putInt(NULL_LENGTH);
      return;
    }
    switch (type) {
      case BOOLEAN -> value(1).put((byte) ((Boolean) element ? 1 : 0));
      case INT32 -> int32((Integer) element);
      case INT64 -> int64((Long) element);
      case FLOAT -> value(Float.BYTES).putFloat((Float) element);
      case DOUBLE -> value(Double.BYTES).putDouble((Double) element);
      case STRING -> bytes(SqlText.bytes((String) element));
      case BYTES -> bytes((byte[]) element);
      case DATE -> date((Integer) element);
      case UUID -> uuid(UUID.fromString((String) element));
    }
  }

  void finish() throws SQLException {
    room(Short.BYTES).putShort(END_OF_ROWS);
    send();
    copy.endCopy();
  }

  /** The server checks the range, but would take the lowest number for minus infinity. */
  private void date(int epochDay) throws SQLException {
    int32((int) Math.max(Integer.MIN_VALUE + 1, (long) epochDay - FIRST_DAY));
  }

  private void bytes(byte[] value) throws SQLException {
    room(Integer.BYTES).putInt(value.length);
    if (value.length <= buffer.remaining()) {
      buffer.put(value);
    } else {
      send();
      copy.writeToCopy(value, 0, value.length);
    }
  }

  private ByteBuffer value(int length) throws SQLException {
    return room(Integer.BYTES + length).putInt(length);
  }

  private ByteBuffer room(int bytes) throws SQLException {
    if (buffer.remaining() < bytes) {
      send();
    }
    return buffer;
  }

  private void send() throws SQLException {
    copy.writeToCopy(buffer.array(), 0, buffer.position());
    buffer.clear();
  }
}

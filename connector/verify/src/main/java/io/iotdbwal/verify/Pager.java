package io.iotdbwal.verify;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.connection.ConnectionException;
import io.iotdbwal.io.Text;
import io.iotdbwal.verify.Selection.Selected;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a selection in queries that are short enough for IoTDB's time-out. An answer that IoTDB cut
 * off can look like a whole one, so only an empty answer shows that no rows are left.
 */
final class Pager {
  /** IoTDB lists every time partition between two bounds, and can run out of memory for it. */
  private static final long MAX_SPAN_DAYS = 36_500;

  /** To merge a table's regions, IoTDB reserves memory for each row that a query may return. */
  private static final int MAX_ROWS = 50_000;

  private final long maxSpan;
  private final Selection selection;
  private final TimeRange range;
  private final int limit;
  private final Consumer<Selected> rows;

  /** The devices that no answer has begun. */
  private final Set<Device> unread;

  private @Nullable Device device;
  private long time;
  private long count;

  Pager(
      Selection selection, TimeRange range, TimeUnit unit, int pageCells, Consumer<Selected> rows) {
    maxSpan = unit.convert(MAX_SPAN_DAYS, TimeUnit.DAYS);
    this.selection = selection;
    this.range = range;
    this.rows = rows;
    limit = Math.min(MAX_ROWS, pageCells / selection.width());
    unread = new LinkedHashSet<>(selection.devices());
  }

  void readAll() {
    while (!unread.isEmpty() && readPage(List.copyOf(unread), range)) {
      boolean more = true;
      while (more && device != null && time < range.to()) {
        more = readPage(List.of(device), new TimeRange(time + 1, range.to()));
      }
    }
  }

  /** Returns whether the answer had rows. */
  private boolean readPage(Collection<Device> devices, TimeRange times) {
    long before = count;
    boolean tooWide =
        times.from() != Long.MIN_VALUE
            && Long.compareUnsigned(times.to() - times.from(), maxSpan) > 0;
    TimeRange asked = tooWide ? new TimeRange(times.from(), Long.MAX_VALUE) : times;
    selection.select(devices, asked, limit, this::accept);
    return count > before;
  }

  private void accept(Selected row) {
    boolean inOrder = row.device().equals(device) ? row.time() > time : unread.remove(row.device());
    if (!inOrder) {
      throw new ConnectionException(
          ConnectionException.Kind.QUERY_FAILED,
          "IoTDB returned the row of %s at %s out of order, or twice"
              .formatted(Text.quote(Report.name(row.device())), row.time()));
    }
    device = row.device();
    time = row.time();
    count++;
    if (time <= range.to()) {
      rows.accept(row);
    }
  }
}

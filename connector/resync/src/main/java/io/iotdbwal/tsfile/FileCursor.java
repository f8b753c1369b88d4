package io.iotdbwal.tsfile;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Goes through one sealed file's devices, a small step at a time. */
final class FileCursor {
  private final SealedFile file;
  private final FileContent content;
  private final boolean table;
  private final @Nullable DeviceKey from;
  private final DeleteIndex deletions = new DeleteIndex();
  private @Nullable Footer footer;
  private @Nullable DeviceList devices;
  private @Nullable DeviceKey previous;

  FileCursor(SealedFile file, boolean table, @Nullable DeviceKey from) {
    this.file = file;
    this.content = new FileContent(file);
    this.table = table;
    this.from = from;
  }

  /** Null if this step gave no device. */
  @Nullable FileDevice next() throws IOException {
    return content.reading(() -> "the index", () -> Optional.ofNullable(step())).orElse(null);
  }

  boolean isDone() {
    return devices != null && devices.isDone();
  }

  private @Nullable FileDevice step() throws IOException {
    if (footer == null || devices == null) {
      footer = new Footer(content, table);
      IndexLeaves leaves = new IndexLeaves(content, footer, from);
      devices = footer.isSorted() ? new V4DeviceList(leaves, from) : new V3DeviceList(leaves, from);
      file.deletions().forEach(deletions::add);
      return null;
    }
    DeviceList.Device device = devices.next();
    if (device == null) {
      return null;
    } else if (previous != null && !previous.isBefore(device.key())) {
      throw IndexLeaves.disorder(device.key());
    }
    previous = device.key();
    return new FileDevice(content, footer, deletions, device.key(), device.measurements());
  }
}

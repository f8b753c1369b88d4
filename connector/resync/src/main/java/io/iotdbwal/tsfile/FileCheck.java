package io.iotdbwal.tsfile;

import io.iotdbwal.change.DeviceId;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.tsfile.file.metadata.enums.CompressionType;
import org.jspecify.annotations.Nullable;

/**
 * Proves before a clear that a file can be read: its version, encryption and index, and the headers
 * of every selected chunk and of its pages.
 */
public final class FileCheck {
  /** One page of each kind is opened, which shows that its codec works on this machine. */
  private record Kind(CompressionType compression, boolean timesAlone) {}

  private final Selection selection;
  private final TagNames tagNames;
  private final FileCursor cursor;
  private final Consumer<DeviceId> found;
  private final Set<Kind> opened = new HashSet<>();
  private final Queue<ChunkGroup> unchecked = new ArrayDeque<>();
  private @Nullable DeviceId current;
  private @Nullable DeviceId lastChecked;
  private @Nullable IOException failure;

  /**
   * Checks the selected devices after {@code after}, or from the first if that is null.
   *
   * @param found takes each selected device that has a chunk in the range, even a deleted one
   */
  public FileCheck(
      Selection selection,
      SealedFile file,
      TagNames tagNames,
      @Nullable DeviceId after,
      Consumer<DeviceId> found) {
    this.selection = selection;
    this.tagNames = tagNames;
    this.cursor =
        new FileCursor(file, selection.table(), after == null ? null : DeviceKey.of(after));
    this.found = found;
    this.lastChecked = after;
  }

  /**
   * Does a small amount of work.
   *
   * @throws IOException if the file cannot be read. Every later call throws it too
   */
  public void step() throws IOException {
    if (failure != null) {
      throw failure;
    }
    try {
      if (!unchecked.isEmpty()) {
        check(unchecked.remove());
      } else if (!cursor.isDone()) {
        nextDevice();
      }
    } catch (IOException e) {
      failure = e;
      throw e;
    }
    if (current != null && unchecked.isEmpty()) {
      found.accept(current);
      lastChecked = current;
      current = null;
    }
  }

  public boolean isDone() {
    return failure == null && current == null && cursor.isDone();
  }

  /** The device after which a new check goes on. It also moves over those that are not selected. */
  public @Nullable DeviceId lastChecked() {
    return lastChecked;
  }

  private void nextDevice() throws IOException {
    FileDevice device = cursor.next();
    if (device == null || device.key().id().equals(lastChecked)) {
      return;
    }
    DeviceId id = device.key().id();
    FileDevice.Chunks chunks =
        selection.devices().test(id) ? device.chunks(selection.range()) : null;
    if (chunks != null && chunks.any()) {
      current = id;
      unchecked.addAll(chunks.groups());
    } else {
      lastChecked = id;
    }
  }

  private void check(ChunkGroup group) throws IOException {
    group.times().device().tags(tagNames); // Fails if a tag has no name.
    for (ChunkGroup.PageGroup pages : group.pages()) {
      boolean unseen = opened.add(kind(pages.times()));
      for (ChunkGroup.ValuePage values : pages.values()) {
        unseen |= opened.add(kind(values.page()));
      }
      if (unseen) {
        new PageReader(tagNames).open(pages, 0);
      }
    }
  }

  private static Kind kind(Page page) {
    return new Kind(page.header().getCompressionType(), page.chunk().holdsTimesAlone());
  }
}

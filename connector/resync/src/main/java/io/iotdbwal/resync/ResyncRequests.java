package io.iotdbwal.resync;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.slot.SlotLayout;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The requests that wait in a slot, each in a file of its own, until a task takes them. */
public final class ResyncRequests {
  private static final Logger LOG = LoggerFactory.getLogger(ResyncRequests.class);

  private final Disk disk;
  private final Path folder;
  private final Set<String> passed = new HashSet<>();

  /** Takes a request over. */
  public interface Taker {
    /** Returns false if the request is not for this taker. Otherwise it is stored on return. */
    boolean take(ResyncRequest request) throws IOException;
  }

  /** {@code folder} is the first of the slot's folders. */
  public ResyncRequests(Disk disk, Path folder) {
    this.disk = disk;
    this.folder = folder;
  }

  /** Stores a request, and returns its file, which is there until a task has taken it. */
  public Path submit(ResyncRequest request) throws IOException {
    Path file = folder.resolve(request.id() + SlotLayout.REQUEST_SUFFIX);
    disk.writeDurably(file, Json.write(request));
    return file;
  }

  /** The requests that no task has taken yet. */
  public List<ResyncRequest> waiting() {
    List<ResyncRequest> waiting = new ArrayList<>();
    offer(
        request -> {
          waiting.add(request);
          return false;
        });
    return waiting;
  }

  /** Offers each waiting request, and deletes those that are taken. A failure is tried again. */
  public void offer(Taker taker) {
    List<String> names;
    try {
      names = disk.list(folder);
    } catch (IOException e) {
      LOG.debug("Cannot look for resync requests", e); // The slot's keeper warns of that.
      return;
    }
    for (String name : names) {
      if (name.endsWith(SlotLayout.REQUEST_SUFFIX) && !passed.contains(name)) {
        offer(folder.resolve(name), taker);
      }
    }
  }

  private void offer(Path file, Taker taker) {
    String name = String.valueOf(file.getFileName());
    try {
      ResyncRequest request = Json.read(disk.readAll(file), ResyncRequest.class, false);
      if (taker.take(request)) {
        passed.add(name); // A file that cannot be deleted must not start a resync at each look.
        disk.delete(file);
        passed.remove(name);
      }
    } catch (NoSuchFileException e) {
      LOG.debug("Another task has taken {}", Text.quote(file));
    } catch (IOException e) {
      LOG.warn("Cannot take the request {}: {}", Text.quote(file), Text.quote(Text.describe(e)));
    }
  }
}

package io.iotdbwal.testing;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.io.Watcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * The real file system, with hooks that run before a call and may fail it.
 *
 * <p>The polling thread's watcher reports nothing, and moves the clock instead of waiting. So an
 * idle poll takes no real time, and changes are found by the listing that backs the watcher up.
 */
public final class FaultyDisk implements Disk {
  private static final int SPIN = 10_000;

  private final ManualTime time;
  private final List<Hook> hooks = new CopyOnWriteArrayList<>();
  private final Map<Long, Long> bytesRead = new ConcurrentHashMap<>();
  private final AtomicInteger openFiles = new AtomicInteger();
  private volatile Space space;
  private volatile boolean slotSeesEvents = true;

  /** The calls that can be hooked. */
  public enum Call {
    LIST,
    STAT,
    OPEN,
    READ,
    WRITE,
    LINK,
    DELETE
  }

  /** What happens before a call. */
  public interface Action {
    void run() throws IOException;
  }

  private record Hook(Call call, Predicate<Path> path, Action action) {}

  public FaultyDisk(ManualTime time) {
    this.time = time;
  }

  /** Matches the WAL file with this version id, in IoTDB's folder or in the slot. */
  public static Predicate<Path> version(long version) {
    return path -> versionOf(path) == version;
  }

  /** Runs an action before every such call, until {@link #heal}. */
  public void before(Call call, Predicate<Path> path, Action action) {
    hooks.add(new Hook(call, path, action));
  }

  /** Runs an action before the next such call. */
  public void once(Call call, Predicate<Path> path, Action action) {
    AtomicBoolean done = new AtomicBoolean();
    before(call, path.and(any -> !done.getAndSet(true)), action);
  }

  /** Fails every such call, until {@link #heal}. */
  public void fail(Call call, Predicate<Path> path, IOException error) {
    before(
        call,
        path,
        () -> {
          throw error;
        });
  }

  public void heal() {
    hooks.clear();
  }

  public void pretendSpace(long total, long usable) {
    space = new Space(total, usable);
  }

  /** Leaves linking to the reader's own listings, so that no other thread races with a test. */
  public void hideEventsFromSlot() {
    slotSeesEvents = false;
  }

  /** The bytes read from WAL files since the last call, by version id. */
  public Map<Long, Long> takeBytesRead() {
    Map<Long, Long> taken = new TreeMap<>(bytesRead);
    bytesRead.clear();
    return taken;
  }

  public int openFiles() {
    return openFiles.get();
  }

  @Override
  public List<String> list(Path folder) throws IOException {
    run(Call.LIST, folder);
    return LOCAL.list(folder);
  }

  @Override
  public FileStamp stat(Path path) throws IOException {
    run(Call.STAT, path);
    return LOCAL.stat(path);
  }

  @Override
  public OpenFile open(Path path) throws IOException {
    run(Call.OPEN, path);
    OpenFile file = LOCAL.open(path);
    long version = versionOf(path);
    AtomicBoolean closed = new AtomicBoolean();
    openFiles.incrementAndGet();
    return new OpenFile() {
      @Override
      public long size() throws IOException {
        return file.size();
      }

      @Override
      public int read(long position, byte[] into, int offset, int length) throws IOException {
        run(Call.READ, path);
        int count = file.read(position, into, offset, length);
        bytesRead.merge(version, (long) Math.max(0, count), Long::sum);
        return count;
      }

      @Override
      public void close() throws IOException {
        openFiles.addAndGet(closed.getAndSet(true) ? 0 : -1);
        file.close();
      }
    };
  }

  @Override
  public byte[] readAll(Path file) throws IOException {
    run(Call.READ, file);
    return LOCAL.readAll(file);
  }

  @Override
  public void writeDurably(Path file, byte[] content) throws IOException {
    run(Call.WRITE, file);
    // No test cuts the power, so none need wait for the disk.
    LOCAL.rename(Files.write(file.resolveSibling(UUID.randomUUID() + ".tmp"), content), file);
  }

  @Override
  public void create(Path file, byte[] content) throws IOException {
    LOCAL.create(file, content);
  }

  @Override
  public void createFolders(Path folder) throws IOException {
    run(Call.WRITE, folder);
    LOCAL.createFolders(folder);
  }

  @Override
  public void link(Path link, Path existing) throws IOException {
    run(Call.LINK, existing);
    LOCAL.link(link, existing);
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    run(Call.WRITE, to);
    LOCAL.rename(from, to);
  }

  @Override
  public void delete(Path path) throws IOException {
    run(Call.DELETE, path);
    LOCAL.delete(path);
  }

  @Override
  public Space space(Path path) throws IOException {
    return space == null ? LOCAL.space(path) : space;
  }

  @Override
  public Watcher watcher(boolean writes) throws IOException {
    return !writes && slotSeesEvents ? LOCAL.watcher(false) : new Blind(writes);
  }

  private void run(Call call, Path path) throws IOException {
    for (Hook hook : hooks) {
      if (hook.call() == call && hook.path().test(path)) {
        hook.action().run();
      }
    }
  }

  private static long versionOf(Path path) {
    FileName name = FileName.parse(String.valueOf(path.getFileName()));
    return name == null ? -1 : name.version();
  }

  private final class Blind implements Watcher {
    private final boolean movesClock;
    private final CountDownLatch closed = new CountDownLatch(1);
    private int withoutWait;

    Blind(boolean movesClock) {
      this.movesClock = movesClock;
    }

    @Override
    public void watch(Path folder) {}

    @Override
    public List<Event> await(long timeoutMillis) throws InterruptedException {
      if (!movesClock) {
        closed.await(timeoutMillis == 0 ? 0 : 1, TimeUnit.HOURS);
        return List.of();
      }
      withoutWait = timeoutMillis == 0 ? withoutWait + 1 : 0;
      if (withoutWait > SPIN) {
        throw new AssertionError("The polling thread spins");
      }
      time.advance(timeoutMillis);
      return List.of();
    }

    @Override
    public void close() {
      closed.countDown();
    }
  }
}

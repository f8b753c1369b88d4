package io.iotdbwal.testing;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.FolderId;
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
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** A disk, by default the real one, with hooks that run before a call and may fail it. */
public final class FaultyDisk implements Disk {
  /** Matches every path. */
  public static final Predicate<Path> ANY = path -> true;

  private final Disk base;
  private final boolean syncs;
  private final List<Hook> hooks = new CopyOnWriteArrayList<>();
  private final Map<Path, List<String>> listings = new ConcurrentHashMap<>();
  private final Map<Long, Long> bytesRead = new ConcurrentHashMap<>();
  private final AtomicInteger openFiles = new AtomicInteger();
  private volatile Watchers watchers;
  private volatile Space space;
  private volatile boolean inodesReused;

  /**
   * The calls that can be hooked. A link is matched by its existing file, a rename by its target.
   */
  public enum Call {
    LIST,
    STAT,
    OPEN,
    /** Of an open file, or of a whole small one. */
    READ,
    WRITE_DURABLY,
    CREATE,
    CREATE_FOLDERS,
    LINK,
    RENAME,
    DELETE,
    /** The file is closed all the same. */
    CLOSE;

    /** The calls that change the disk. */
    public static final List<Call> WRITES =
        List.of(WRITE_DURABLY, CREATE, CREATE_FOLDERS, LINK, RENAME, DELETE);
  }

  /** What happens before a call. */
  public interface Action {
    void run() throws IOException;
  }

  /** Where {@link #watcher} gets its watchers. */
  public interface Watchers {
    Watcher open(boolean writes) throws IOException;
  }

  /** The predicate takes the call's path, then the new name if the call makes a link. */
  private record Hook(Call call, BiPredicate<Path, Path> paths, Action action) {}

  /** For the real clock: until it gets a hook, it differs from the real disk only by counting. */
  public FaultyDisk() {
    this(LOCAL);
  }

  public FaultyDisk(Disk base) {
    this.base = base;
    syncs = true;
    watchers = base::watcher;
  }

  /**
   * For a simulated clock. The polling thread's watcher reports nothing, and moves the clock
   * instead of waiting. So an idle poll takes no real time, and changes are found by listing. No
   * write waits for the disk, since no test cuts the power.
   */
  public FaultyDisk(ManualTime time) {
    base = LOCAL;
    syncs = false;
    Watchers silent = new ManualWatchers(time);
    watchers = writes -> writes ? silent.open(true) : base.watcher(false);
  }

  /** Matches files and folders of this name. */
  public static Predicate<Path> named(String name) {
    return path -> path.endsWith(name);
  }

  /** Matches the WAL file with this version id, in IoTDB's folder or in the slot. */
  public static Predicate<Path> version(long version) {
    return path -> versionOf(path) == version;
  }

  /** Runs an action before every such call, until {@link #heal}. */
  public void before(Call call, Predicate<Path> path, Action action) {
    hooks.add(new Hook(call, (first, link) -> path.test(first), action));
  }

  /** Runs an action before the next such call. */
  public void once(Call call, Predicate<Path> path, Action action) {
    AtomicBoolean done = new AtomicBoolean();
    before(call, path.and(any -> !done.getAndSet(true)), action);
  }

  /** Fails every such call, until {@link #heal}. */
  public void fail(Call call, Predicate<Path> path, IOException error) {
    before(call, path, throwing(error));
  }

  /** Fails the links that match by existing file and new name, until {@link #heal}. */
  public void failLinks(BiPredicate<Path, Path> existingAndLink, IOException error) {
    hooks.add(new Hook(Call.LINK, existingAndLink, throwing(error)));
  }

  /** Removes all hooks. */
  public void heal() {
    hooks.clear();
  }

  public void pretendSpace(long total, long usable) {
    space = new Space(total, usable);
  }

  /** Gives every folder the same identity, as a recreated one can have. */
  public void reuseFolderInodes() {
    inodesReused = true;
  }

  public void pretendListing(Path folder, String... names) {
    listings.put(folder, List.of(names));
  }

  /** Takes effect for the watchers that are opened from now on. */
  public void watchWith(Watchers source) {
    watchers = source;
  }

  /** Keeps a real linking thread asleep, so that it does not race with a test. */
  public void hideEventsFromSlot() {
    Watchers usual = watchers;
    watchers = writes -> writes ? usual.open(true) : new Asleep();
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
    List<String> pretended = listings.get(folder);
    // Sorted, so that a test takes the same course on every file system.
    return pretended != null ? pretended : base.list(folder).stream().sorted().toList();
  }

  @Override
  public FileStamp stat(Path path) throws IOException {
    run(Call.STAT, path);
    return base.stat(path);
  }

  @Override
  public FolderId identify(Path folder) throws IOException {
    run(Call.STAT, folder);
    FolderId found = base.identify(folder);
    return inodesReused && found != null ? new FolderId(1, FolderId.UNKNOWN) : found;
  }

  @Override
  public Long createdMillis(Path file) throws IOException {
    run(Call.STAT, file);
    return base.createdMillis(file);
  }

  @Override
  public void makePrivate(Path folder) throws IOException {
    run(Call.CREATE_FOLDERS, folder);
    base.makePrivate(folder);
  }

  @Override
  public OpenFile open(Path path) throws IOException {
    run(Call.OPEN, path);
    OpenFile file = base.open(path);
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
        run(Call.CLOSE, path);
      }
    };
  }

  @Override
  public byte[] readAll(Path file) throws IOException {
    run(Call.READ, file);
    return base.readAll(file);
  }

  @Override
  public void writeDurably(Path file, byte[] content) throws IOException {
    run(Call.WRITE_DURABLY, file);
    if (syncs) {
      base.writeDurably(file, content);
    } else {
      base.rename(Files.write(file.resolveSibling(UUID.randomUUID() + ".tmp"), content), file);
    }
  }

  @Override
  public void create(Path file, byte[] content) throws IOException {
    run(Call.CREATE, file);
    base.create(file, content);
  }

  @Override
  public void createFolders(Path folder) throws IOException {
    run(Call.CREATE_FOLDERS, folder);
    base.createFolders(folder);
  }

  @Override
  public void link(Path link, Path existing) throws IOException {
    run(Call.LINK, existing, link);
    base.link(link, existing);
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    run(Call.RENAME, to);
    base.rename(from, to);
  }

  @Override
  public void delete(Path path) throws IOException {
    run(Call.DELETE, path);
    base.delete(path);
  }

  @Override
  public Space space(Path path) throws IOException {
    return space == null ? base.space(path) : space;
  }

  @Override
  public Watcher watcher(boolean writes) throws IOException {
    return watchers.open(writes);
  }

  private void run(Call call, Path path) throws IOException {
    run(call, path, path);
  }

  private void run(Call call, Path path, Path link) throws IOException {
    for (Hook hook : hooks) {
      if (hook.call() == call && hook.paths().test(path, link)) {
        hook.action().run();
      }
    }
  }

  private static Action throwing(IOException error) {
    return () -> {
      throw error;
    };
  }

  private static long versionOf(Path path) {
    FileName name = FileName.parse(String.valueOf(path.getFileName()));
    return name == null ? -1 : name.version();
  }

  /** Reports nothing, and waits until it is closed. */
  private static final class Asleep implements Watcher {
    private final CountDownLatch closed = new CountDownLatch(1);

    @Override
    public void watch(Path folder) {}

    @Override
    public List<Event> await(long timeoutMillis) throws InterruptedException {
      closed.await(timeoutMillis == 0 ? 0 : 1, TimeUnit.HOURS);
      return List.of();
    }

    @Override
    public void close() {
      closed.countDown();
    }
  }
}

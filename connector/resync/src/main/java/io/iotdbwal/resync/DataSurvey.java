package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.ResourceFile;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.node.Region;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** How much some regions' data files hold. It only reads, and takes no consistent cut. */
public final class DataSurvey {
  private final Disk disk;
  private final BooleanSupplier mayGoOn;
  private long files;
  private long bytes;
  private @Nullable TimeRange span;
  private boolean cutShort;

  /**
   * What was found.
   *
   * @param files the sealed TsFiles
   * @param span null if no sealed file has a row
   * @param cutShort whether there may be more than all this
   */
  public record Result(long files, long bytes, @Nullable TimeRange span, boolean cutShort) {}

  private DataSurvey(Disk disk, BooleanSupplier mayGoOn) {
    this.disk = disk;
    this.mayGoOn = mayGoOn;
  }

  /** Opens only the files of each region's first and last partition, which bound its times. */
  public static Result of(
      Disk disk, List<Path> dataDirs, Collection<Region> regions, BooleanSupplier mayGoOn)
      throws IOException {
    DataSurvey survey = new DataSurvey(disk, mayGoOn);
    for (Region region : regions) {
      survey.add(new DataFolders(disk, dataDirs, region), region.isTableModel());
    }
    return new Result(survey.files, survey.bytes, survey.span, survey.cutShort);
  }

  private void add(DataFolders folders, boolean tableModel) throws IOException {
    Collection<Path> last = List.of();
    boolean first = true;
    for (long partition : folders.partitions()) {
      if (mustStop()) {
        return;
      }
      DataListing listing = folders.list(partition);
      List<Path> sealed = listing.sealed().keySet().stream().map(listing::pathOf).toList();
      measure(sealed);
      if (sealed.isEmpty()) {
        continue;
      }
      if (first) {
        readTimes(sealed, tableModel);
        first = false;
      } else {
        last = sealed;
      }
    }
    readTimes(last, tableModel);
  }

  private void measure(Collection<Path> tsFiles) throws IOException {
    for (Path file : tsFiles) {
      FileStamp stamp = mustStop() ? null : disk.stat(file);
      if (stamp != null) {
        files++;
        bytes += stamp.length();
      }
    }
  }

  private void readTimes(Collection<Path> tsFiles, boolean tableModel) throws IOException {
    for (Path file : tsFiles) {
      TimeRange times = mustStop() ? null : timesOf(file, tableModel);
      if (times != null) {
        span = span == null ? times : span.span(times);
      }
    }
  }

  private @Nullable TimeRange timesOf(Path tsFile, boolean tableModel) throws IOException {
    try {
      Opened.open(disk, tsFile).close(); // Shows a missing permission.
      Path resource = DataFolders.beside(tsFile, DataFolders.RESOURCE_SUFFIX);
      return Opened.read(disk, resource, file -> ResourceFile.read(file, tableModel)).span();
    } catch (NotReadyException e) {
      return null; // A compaction has replaced it.
    }
  }

  private boolean mustStop() {
    cutShort = cutShort || !mayGoOn.getAsBoolean();
    return cutShort;
  }
}

package io.iotdbwal.cli;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.resync.DataSurvey;
import io.iotdbwal.resync.ResyncSettings;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The doctor's checks of the data folders, and of what becomes of the history in them. */
final class DataChecks {
  private static final String DATA = "data";
  private static final String HISTORY = "history";
  private static final long SURVEY_MILLIS = 5000;

  private final Findings findings;
  private final Disk disk;
  private final Time time;
  private final ConnectorConfig config;
  private final ResyncSettings settings;

  DataChecks(Findings findings, Disk disk, Time time, ConnectorConfig config) {
    this.findings = findings;
    this.disk = disk;
    this.time = time;
    this.config = config;
    this.settings = config.resync(1);
  }

  void run(DataNode node) {
    List<Region> regions;
    try {
      regions =
          node.regions(disk).keySet().stream()
              .filter(region -> config.publishes(region.database()))
              .toList();
    } catch (IOException | SetupException e) {
      findings.unchecked(DATA, "It needs the regions", "Fix the files, and run doctor again");
      return;
    }
    DataSurvey.Result survey;
    try {
      for (Path dir : settings.dataDirs()) {
        requireDataFolder(dir);
      }
      // The worker tells IoTDB's restarts by this file's time.
      disk.stat(node.folders().systemDir().resolve("pipe/reboot_times.txt"));
      long deadline = time.monotonicMillis() + SURVEY_MILLIS;
      survey =
          DataSurvey.of(
              disk, settings.dataDirs(), regions, () -> time.monotonicMillis() < deadline);
    } catch (IOException | SetupException e) {
      unreadable(e);
      return;
    }
    findings.ok(DATA, Text.quote(settings.dataDirs()) + " can be read");
    history(node, survey);
  }

  private void requireDataFolder(Path dir) throws IOException {
    List<String> names = disk.list(dir);
    List<String> kinds = Stream.of("sequence", "unsequence").filter(names::contains).toList();
    if (kinds.isEmpty()) {
      throw new SetupException(Text.quote(dir) + " has neither sequence/ nor unsequence/");
    }
    for (String kind : kinds) {
      disk.list(dir.resolve(kind));
    }
  }

  private void unreadable(Exception failure) {
    // The messages of the data files' readers are written for the operator.
    String problem =
        failure.getClass() == IOException.class
            ? String.valueOf(failure.getMessage())
            : Failures.asSetupProblem(failure).problem();
    String effect =
        settings.sendsHistory()
            ? "No snapshot or repair could be made"
            : "The log is still sent, but no load is reported and no resync could be made";
    findings.failOrWarn(settings.sendsHistory(), DATA, problem + ". " + effect, remedy(failure));
  }

  private static String remedy(Exception failure) {
    if (failure instanceof AccessDeniedException) {
      return "Run as IoTDB's user, or see \"Another user than IoTDB's\" in docs/separate-user.md";
    } else if (failure.getClass() == IOException.class) {
      return "Repair or unload that file. See \"When a resync is blocked\" in docs/resync.md";
    }
    return "See that " + Keys.DATA_DIRS + " lists the DataNode's dn_data_dirs, and no other folder";
  }

  private void history(DataNode node, DataSurvey.Result survey) {
    String amount = describe(survey, new Timestamps(config.timeUnit(node)));
    SlotSettings slot = config.slot();
    if (survey.files() == 0 && !survey.cutShort()) {
      findings.ok(HISTORY, amount);
    } else if (settings.whyNoResync() != null) {
      findings.ok(HISTORY, amount + ". No resync can send it, since " + settings.whyNoResync());
    } else if (slot == null) {
      findings.warn(
          HISTORY,
          amount + ". Only what the log still holds is sent",
          "To send it all, set slot.mode=link, and run iotdb-wal resync once the connector runs");
    } else {
      outlook(amount, node, slot);
    }
  }

  private void outlook(String amount, DataNode node, SlotSettings slotSettings) {
    boolean started;
    try {
      SlotFolder slot = SlotFolder.find(node, slotSettings);
      started = slot != null && slot.isPastFirstStart(node, slotSettings);
    } catch (IOException | SetupException e) {
      findings.unchecked(
          HISTORY,
          amount + ". Only the slot shows whether it will be sent",
          "Fix the slot, and run doctor again");
      return;
    }
    if (started) {
      findings.ok(
          HISTORY,
          amount
              + ". The slot shows an earlier start, so no snapshot.mode begins a snapshot now. If"
              + " Kafka lacks this data, iotdb-wal resync sends it");
    } else if (settings.sendsHistory()) {
      findings.ok(
          HISTORY, amount + ". It will be sent, since the slot shows that this is the first start");
    } else {
      findings.warn(
          HISTORY,
          amount + ". With snapshot.mode=no_data, the first start sends only from the log",
          "To send it all, set snapshot.mode=when_needed before the first start, or run iotdb-wal"
              + " resync after it");
    }
  }

  private static String describe(DataSurvey.Result survey, Timestamps times) {
    if (survey.files() == 0 && !survey.cutShort()) {
      return "The published regions have no sealed TsFile";
    }
    String files =
        String.format(
            Locale.ROOT,
            "%,d %s of %s",
            survey.files(),
            survey.files() == 1 ? "TsFile" : "TsFiles",
            Sizes.print(survey.bytes()));
    TimeRange span = survey.span();
    if (survey.cutShort()) {
      return "The published regions have at least " + files + ", where the count was stopped";
    }
    return "The published regions have "
        + files
        + (span == null ? "" : ", with " + times.print(span));
  }
}

package io.iotdbwal.bench;

import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.SandboxException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/**
 * Where a task's two threads spend their time, from Flight Recorder's samples of an untimed run.
 */
final class Profile {
  /** By the start of a class name. The first that matches any frame takes the sample. */
  private static final List<Map.Entry<String, String>> STAGES =
      List.of(
          Map.entry("tools.jackson.core.io.xjb.", "printing doubles"),
          Map.entry("io.iotdbwal.connect.json.", "the rest of the JSON"),
          Map.entry("org.apache.tsfile.encoding.", "TsFile's decoders"),
          Map.entry("io.iotdbwal.tsfile.", "reading"),
          Map.entry("io.iotdbwal.replay.", "reading"),
          Map.entry("io.iotdbwal.", "building records"),
          Map.entry("org.apache.kafka.clients.producer.", "producer"));

  private Profile() {}

  static void run(Rig rig) {
    rig.report.line("Samples of a task's threads in Java code:");
    for (Source format : List.of(Source.ROW, Source.TABLET)) {
      ConnectorSetup setup = ConnectorSetup.shipped(format);
      RecordedBacklog backlog = rig.usual().repeated(format == Source.ROW ? 3 : 10);
      sample(rig, setup.label(), () -> ConnectRun.run(rig, rig.worker(), setup, backlog));
    }
    sample(
        rig,
        History.LABEL,
        () -> IntStream.range(0, 5).forEach(run -> History.snapshot(rig, rig.usual().workload())));
  }

  /** The second recording counts, since starting the recorder throws compiled code away. */
  private static void sample(Rig rig, String label, Runnable run) {
    ConnectWorker worker = rig.worker();
    Path file = worker.process().dir().resolve(label.replaceAll("\\W+", "-") + ".jfr");
    for (int recording = 0; recording < 2; recording++) {
      jcmd(worker, "JFR.start", "name=bench", "settings=profile");
      run.run();
      jcmd(worker, "JFR.stop", "name=bench", "filename=\"" + file + "\"");
    }
    rig.report.line("  %s: %s", label, shares(file));
  }

  private static String shares(Path file) {
    Map<String, Integer> samples = new TreeMap<>();
    try (RecordingFile recording = new RecordingFile(file)) {
      while (recording.hasMoreEvents()) {
        RecordedEvent event = recording.readEvent();
        if (event.getEventType().getName().equals("jdk.ExecutionSample")
            && event.getStackTrace().getFrames().stream().anyMatch(Profile::runsTask)) {
          samples.merge(stage(event.getStackTrace().getFrames()), 1, Integer::sum);
        }
      }
    } catch (IOException e) {
      throw new SandboxException("Cannot read " + file, e);
    }
    if (samples.isEmpty()) {
      throw new SandboxException(file + " has no sample of a task");
    }
    int total = samples.values().stream().mapToInt(Integer::intValue).sum();
    List<String> shares = new ArrayList<>();
    samples.forEach(
        (stage, count) -> shares.add(stage + " " + Math.round(100f * count / total) + "%"));
    return String.join(", ", shares) + " (" + total + " samples)";
  }

  private static boolean runsTask(RecordedFrame frame) {
    return typeOf(frame).endsWith(".runtime.WorkerTask") || typeOf(frame).endsWith(".JsonEncoder");
  }

  private static String stage(List<RecordedFrame> frames) {
    return STAGES.stream()
        .filter(
            stage -> frames.stream().anyMatch(frame -> typeOf(frame).startsWith(stage.getKey())))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("Connect");
  }

  private static String typeOf(RecordedFrame frame) {
    return frame.getMethod().getType().getName();
  }

  private static void jcmd(ConnectWorker worker, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString());
    command.add(String.valueOf(worker.process().handle().pid()));
    command.addAll(List.of(arguments));
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      if (process.onExit().join().exitValue() != 0) {
        throw new SandboxException(String.join(" ", command) + " failed");
      }
    } catch (IOException e) {
      throw new SandboxException("Cannot run jcmd, which is part of a JDK", e);
    }
  }
}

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
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/** Where the task's thread spends its time, from Flight Recorder's samples of an untimed run. */
final class Profile {
  /** By the start of a class name. The outermost frame that matches takes the sample. */
  private static final List<Map.Entry<String, String>> STAGES =
      List.of(
          Map.entry("io.iotdbwal.replay.", "reading and decoding"),
          Map.entry("io.iotdbwal.connect.record.", "building records"),
          Map.entry("io.iotdbwal.connect.json.", "converter"),
          Map.entry("org.apache.kafka.connect.json.", "converter"),
          Map.entry("org.apache.kafka.clients.producer.KafkaProducer", "producer"));

  private Profile() {}

  static void run(Rig rig) {
    rig.report.line("Samples of the task's thread in Java code:");
    ConnectorSetup row = ConnectorSetup.shipped(Source.ROW);
    ConnectorSetup tablet = ConnectorSetup.shipped(Source.TABLET);
    sample(rig, row, rig.usual().repeated(2));
    sample(rig, tablet, rig.usual().repeated(5));
  }

  /** The second recording counts, since starting the recorder throws compiled code away. */
  private static void sample(Rig rig, ConnectorSetup setup, RecordedBacklog backlog) {
    ConnectWorker worker = rig.worker();
    Path file = worker.process().dir().resolve(setup.label().replaceAll("\\W+", "-") + ".jfr");
    for (int recording = 0; recording < 2; recording++) {
      jcmd(worker, "JFR.start", "name=bench", "settings=profile");
      ConnectRun.run(
          rig,
          worker,
          setup,
          backlog,
          () -> jcmd(worker, "JFR.stop", "name=bench", "filename=\"" + file + "\""));
    }
    rig.report.line("  %s: %s", setup.label(), shares(file));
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
    return frame.getMethod().getType().getName().endsWith(".runtime.WorkerTask");
  }

  private static String stage(List<RecordedFrame> frames) {
    for (int i = frames.size() - 1; i >= 0; i--) {
      String type = frames.get(i).getMethod().getType().getName();
      for (Map.Entry<String, String> stage : STAGES) {
        if (type.startsWith(stage.getKey())) {
          return stage.getValue();
        }
      }
    }
    return "the rest";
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

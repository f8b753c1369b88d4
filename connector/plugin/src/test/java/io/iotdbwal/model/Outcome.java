package io.iotdbwal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** A trace that has been run and judged. */
record Outcome(List<Message> sent, Judgement judgement) {
  static Outcome of(Trace trace) {
    return of(trace, event -> {});
  }

  private static Outcome of(Trace trace, Consumer<Object> journal) {
    History history;
    try {
      history = Simulation.run(trace, journal);
    } catch (IOException | InterruptedException | RuntimeException | AssertionError e) {
      StringWriter stack = new StringWriter();
      e.printStackTrace(new PrintWriter(stack));
      Judgement judgement = new Judgement();
      judgement.find(Violation.FAILURE, stack);
      return new Outcome(List.of(), judgement);
    }
    return new Outcome(history.sent(), Oracle.judge(history));
  }

  /**
   * Runs a trace, and tells all of it: steps, log lines, records with offsets, and the judgement.
   */
  static String narrate(Trace trace) {
    StringBuilder text = new StringBuilder(trace.setup() + "\n");
    AppenderBase<ILoggingEvent> log =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            text.append("    " + event.getLevel() + " " + event.getFormattedMessage() + "\n");
          }
        };
    Logger logger = (Logger) LoggerFactory.getLogger("io.iotdbwal");
    log.start();
    logger.addAppender(log);
    try {
      Outcome outcome =
          of(trace, event -> text.append((event instanceof Message ? "    " : "") + event + "\n"));
      return text.append(outcome.judgement()).toString();
    } finally {
      logger.detachAppender(log);
    }
  }

  /**
   * One line by which two builds can be compared. Its first digest is of all that was sent. The
   * second leaves out what depends on timing alone: heartbeats, offsets, clock times, repeats, and
   * the order among regions.
   */
  String summary() {
    Stream<String> content =
        sent.stream()
            .filter(message -> message.isData() || message.isGap())
            .map(
                each ->
                    each.isGap()
                        ? each.value().get("id") + "" + each.value().get("files")
                        : each.value().toString())
            .distinct()
            .sorted();
    return "sent=%s content=%s %s %s"
        .formatted(
            digest(sent),
            digest(content.toList()),
            judgement.violations().keySet(),
            judgement.counts());
  }

  private static UUID digest(List<?> items) {
    return UUID.nameUUIDFromBytes(items.toString().getBytes(UTF_8));
  }
}

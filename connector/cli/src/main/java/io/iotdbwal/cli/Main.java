package io.iotdbwal.cli;

import io.iotdbwal.connect.config.Spelling;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, and turns every failure into a message and an exit code. */
@Command(
    name = "iotdb-wal",
    description = "Change data capture from Apache IoTDB's write-ahead log, for Kafka Connect.",
    synopsisSubcommandLabel = "COMMAND",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT)
public final class Main {
  static final int BAD_USE = 2;

  private static final String LOGBACK_FILE = "logback.configurationFile";

  private Main() {}

  public static void main(String[] args) {
    // Not at the class path's root, where it would clash with that of whoever uses this jar.
    if (System.getProperty(LOGBACK_FILE) == null) {
      System.setProperty(LOGBACK_FILE, "io/iotdbwal/cli/logback.xml");
    }
    System.exit(run(Terminal.ofProcess(), args));
  }

  static int run(Terminal terminal, String... args) {
    CommandLine commands =
        new CommandLine(new Main())
            .addSubcommand(new Dump(terminal))
            .addSubcommand(new Inspect(terminal))
            .addSubcommand(new Doctor(terminal))
            .addSubcommand(new Status(terminal))
            .addSubcommand(new Pin(terminal))
            .addSubcommand(new Limit(terminal))
            .addSubcommand(new Ack(terminal))
            .addSubcommand(new Resync(terminal))
            .addSubcommand(new Verify(terminal))
            .addSubcommand(new Retire(terminal))
            .addSubcommand(
                launched("demo", "Starts real IoTDB, Kafka and Connect, and shows them at work."))
            .addSubcommand(launched("bench", "Measures the connector against its peers."))
            .setExpandAtFiles(false)
            .setOut(terminal.text())
            .setErr(terminal.err())
            .setExecutionStrategy(parsed -> execute(terminal, parsed))
            .setParameterExceptionHandler((e, all) -> badUse(terminal, e))
            .setExecutionExceptionHandler((e, command, parsed) -> fail(terminal, e));
    try {
      int status = commands.execute(args);
      terminal.text().flush();
      return status;
    } catch (SetupException e) {
      return fail(terminal, e);
    } catch (OutOfMemoryError e) {
      return fail(
          terminal, new SetupException("Out of memory", "Allow more, as with JAVA_OPTS=-Xmx2g"));
    }
  }

  /** Picocli gives its handler the failures of a command, but not those of printing the help. */
  private static int execute(Terminal terminal, CommandLine.ParseResult parsed) {
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (SetupException e) {
      return fail(terminal, e);
    }
  }

  /** The launcher runs these from another class path. They are here for the help. */
  private static CommandLine launched(String name, String description) {
    Callable<Integer> refuse =
        () -> {
          throw new SetupException(
              name + " runs through bin/iotdb-wal, in a checkout of the sources");
        };
    CommandLine.Model.CommandSpec spec =
        CommandLine.Model.CommandSpec.wrapWithoutInspection(refuse).name(name);
    spec.usageMessage().description(description + " Needs a checkout.");
    return new CommandLine(spec).setUnmatchedArgumentsAllowed(true);
  }

  private static int badUse(Terminal terminal, ParameterException e) {
    CommandLine command = e.getCommandLine();
    boolean top = command.getParent() == null;
    if (top && !(e instanceof UnmatchedArgumentException)) {
      command.usage(terminal.err());
      return BAD_USE;
    }
    String message = e.getMessage();
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().get(0);
      if (unmatched.isUnknownOption()) {
        List<String> options = List.copyOf(command.getCommandSpec().optionsMap().keySet());
        message = unknown("option", word.split("=", 2)[0], options);
      } else if (top) {
        message = unknown("command", word, List.copyOf(command.getSubcommands().keySet()));
      }
    }
    terminal.printError(String.valueOf(message));
    terminal.err().println("See " + command.getCommandSpec().qualifiedName() + " --help");
    return BAD_USE;
  }

  private static String unknown(String kind, String word, List<String> known) {
    return "Unknown %s %s. Did you mean %s?"
        .formatted(kind, Text.quote(word), Spelling.nearest(word, known));
  }

  private static int fail(Terminal terminal, Exception e) {
    if (Failures.isExpected(e)) {
      Failures.explain(e).lines().forEach(terminal::printError);
    } else {
      terminal.printError("Unexpected failure. Please report it with this trace");
      e.printStackTrace(terminal.err());
    }
    return BAD_USE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"iotdb-wal " + Objects.requireNonNullElse(version, "unreleased")};
    }
  }
}

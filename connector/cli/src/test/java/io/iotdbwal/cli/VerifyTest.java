package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Corpus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code verify} refuses before it contacts a server. */
class VerifyTest {
  private static final String CONNECTION =
      "--set iotdb.node.urls=127.0.0.1:1 --set iotdb.user=u --set iotdb.password=${env:PATH}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "KAFKA | Add iotdb.node.urls",
        "IOTDB | --bootstrap-server HOST:PORT",
        "IOTDB KAFKA --command-config /no/such.properties | \"/no/such.properties\" does not exist",
        "IOTDB KAFKA --clear | --clear needs --repair",
        "IOTDB KAFKA --timeout 0 | --timeout must be at least 1",
        "IOTDB KAFKA --temp-dir /no/such | Give --temp-dir",
        "IOTDB KAFKA --set skipped.operations=c | no rows to compare",
        "IOTDB KAFKA --set record.format=flat | cannot apply the topics of record.format=flat",
        "IOTDB KAFKA --set database.exclude.list=plant --database Plant | leave out \"plant\"",
        "IOTDB KAFKA --repair --set slot.mode=off | Set slot.mode=link",
        "IOTDB KAFKA --repair | has no slot at",
        "IOTDB KAFKA --repair --clear --set record.key=device | No clear can be sent"
      })
  void badUseIsNamed(String options, String message, @TempDir Path home) throws IOException {
    Path node = Corpus.copy("iotdb-2.0.10/fragments", home);
    List<String> arguments =
        new ArrayList<>(
            List.of("verify", "--set", "name=p", "--set", "iotdb.datanode.dir=" + node));
    String all =
        options.replace("IOTDB", CONNECTION).replace("KAFKA", "--bootstrap-server 127.0.0.1:1");
    arguments.addAll(List.of(all.split(" ")));

    Run run = Run.of(arguments.toArray());

    assertThat(run.err()).contains(message);
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).isEqualTo(Main.BAD_USE);
  }
}

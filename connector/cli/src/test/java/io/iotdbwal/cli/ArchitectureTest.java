package io.iotdbwal.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String CONNECTION = "io.iotdbwal.connection..";

  /** Each may use only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "io.iotdbwal.io..",
          "io.iotdbwal.change..",
          "io.iotdbwal.catalog..",
          "io.iotdbwal.format..",
          "io.iotdbwal.node..",
          "io.iotdbwal.source..",
          "io.iotdbwal.replay..",
          "io.iotdbwal.slot..",
          "io.iotdbwal.tsfile..",
          "io.iotdbwal.resync..",
          CONNECTION,
          "io.iotdbwal.connect..",
          "io.iotdbwal.verify..",
          "io.iotdbwal.cli..");

  private static final String[] CORE = layers(0, 11);
  private static final String[] IN_THE_WORKER = layers(0, 12);

  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/io/iotdbwal/testing/"))
          .withImportOption(location -> !location.contains("/io/iotdbwal/client/"))
          .importPackages("io.iotdbwal");

  private static final Pattern FILES_AND_CLOCKS =
      Pattern.compile(
          String.join(
              "|",
              "java\\.nio\\.file\\.(Files|FileSystems?|FileStore|WatchService)\\..*",
              "java\\.nio\\.file\\.Path\\.(toFile|toRealPath|register)",
              "java\\.nio\\.channels\\.\\w*Channels?\\..*",
              "java\\.io\\.(File|RandomAccessFile|File(In|Out)putStream|FileReader|FileWriter)\\..*",
              "java\\.lang\\.System\\.(currentTimeMillis|nanoTime)",
              "java\\.time\\.(Clock\\..*|InstantSource\\..*|\\w+\\.now)",
              "java\\.util\\.(Date\\.<init>|Calendar\\.getInstance)",
              "io\\.iotdbwal\\.io\\.(Disk\\.LOCAL|(Time|Threads|Platform)\\.SYSTEM)"));

  private static final Pattern SLF4J_1_7 =
      Pattern.compile(
          "org\\.slf4j\\.(LoggerFactory\\.getLogger|MDC\\.(getCopyOf|set)ContextMap"
              + "|Logger\\.(trace|debug|info|warn|error|is(Trace|Debug|Info|Warn|Error)Enabled))");

  @Test
  void everyClassIsInSomeLayer() {
    classes().should().resideInAnyPackage(layers(0, LAYERS.size())).check(MAIN);
  }

  @Test
  void importsRunOneWay() {
    for (int layer = 0; layer + 1 < LAYERS.size(); layer++) {
      noClasses()
          .that()
          .resideInAPackage(LAYERS.get(layer))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(layers(layer + 1, LAYERS.size()))
          .check(MAIN);
    }
  }

  @Test
  void theChangeModelUsesNothingElseOfOurs() {
    useOfOursOnly("io.iotdbwal.change..", "io.iotdbwal.change..");
  }

  @Test
  void recordLayoutsSeeChangesButNeitherPositionsNorTheCursor() {
    String layouts = "io.iotdbwal.connect.record.layout..";
    useOfOursOnly(layouts, layouts, "io.iotdbwal.change..", "io.iotdbwal.connect.json..");
  }

  @Test
  void recordsAreMadeWithoutKnowledgeOfTheWal() {
    forbid(
        new String[] {"io.iotdbwal.connect.record.."},
        "io.iotdbwal.format..",
        "io.iotdbwal.replay..",
        "io.iotdbwal.slot..");
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("io.iotdbwal.(**)").should().beFreeOfCycles().check(MAIN);
  }

  @Test
  void theGapRulesTouchNoFileClockLogOrState() {
    noClasses()
        .that()
        .haveNameMatching(
            "io\\.iotdbwal\\.replay\\.((Gap|Damage|Folder)Rules|Loss|ReadCursor|Situation)")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(".*\\.(Disk|Time|Logger|WalFileReader|WalStore|ReplayState|GapBuilder)")
        .check(MAIN);
  }

  @Test
  void coreKnowsNothingOfKafka() {
    forbid(CORE, "org.apache.kafka..");
  }

  @Test
  void onlyTheConnectionUsesIotdbsCode() {
    noClasses()
        .that()
        .resideOutsideOfPackage(CONNECTION)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.iotdb..", "org.apache.thrift..")
        .check(MAIN);
  }

  @Test
  void twoPackagesUseTheTsFileLibrary() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.iotdbwal.tsfile..", CONNECTION)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.tsfile..")
        .check(MAIN);
  }

  @Test
  void coreReachesFilesAndClocksThroughItsSeamsAlone() {
    noClasses()
        .that()
        .resideInAnyPackage(layers(1, 10))
        .should()
        .accessTargetWhere(
            describe(
                "a file or a clock is touched",
                access -> FILES_AND_CLOCKS.matcher(target(access)).matches()))
        .check(MAIN);
  }

  @Test
  void thePluginUsesOnlyWhatEveryWorkerHas() {
    forbid(IN_THE_WORKER, "org.apache.kafka.common.utils..", "ch.qos.logback..");
    noClasses()
        .that()
        .resideInAnyPackage(IN_THE_WORKER)
        .should()
        .accessTargetWhere(
            describe(
                "SLF4J is used beyond 1.7's plain calls",
                access ->
                    target(access).startsWith("org.slf4j.")
                        && !SLF4J_1_7.matcher(target(access)).matches()))
        .check(MAIN);
  }

  private static void useOfOursOnly(String user, String... allowed) {
    noClasses()
        .that()
        .resideInAPackage(user)
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.iotdbwal..").and(resideOutsideOfPackages(allowed)))
        .check(MAIN);
  }

  private static void forbid(String[] users, String... packages) {
    noClasses()
        .that()
        .resideInAnyPackage(users)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(MAIN);
  }

  private static String target(JavaAccess<?> access) {
    return access.getTargetOwner().getName() + "." + access.getName();
  }

  private static String[] layers(int from, int to) {
    return LAYERS.subList(from, to).toArray(String[]::new);
  }
}

package io.moraine.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.moraine.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the compiled main code of every module to the layout in {@link Part}. */
class DependencyDirectionTest {
  private static final Map<Part, JavaClasses> CLASSES = new EnumMap<>(Part.class);

  /** No code of these is shipped. */
  private static final Set<String> BUILD_TOOLS =
      Set.of("architecture-test", "dist", "fuzz", "wap-examples/trino");

  @BeforeAll
  static void readClassFiles() {
    for (Part part : Part.values()) {
      Path folder = Project.root().resolve(part.folder()).resolve("target/classes");
      CLASSES.put(part, new ClassFileImporter().importPath(folder));
    }
  }

  @Test
  void everyModuleOfTheBuildIsChecked() throws IOException {
    String pom = Files.readString(Project.root().resolve("pom.xml"));

    assertThat(Pattern.compile("<module>(.+)</module>").matcher(pom).results().map(m -> m.group(1)))
        .filteredOn(module -> !BUILD_TOOLS.contains(module))
        .containsExactlyInAnyOrderElementsOf(Stream.of(Part.values()).map(Part::folder).toList());
  }

  @ParameterizedTest
  @EnumSource
  void aModuleKeepsToItsPackage(Part part) {
    // Those classes exist to reach package-private parts of Iceberg.
    classes()
        .that()
        .haveNameNotMatching(
            "org\\.apache\\.iceberg\\.Moraine(Internals|DeleteIndex|ManifestEntries)(\\$.*)?")
        .should()
        .resideInAPackage(part.packages())
        .check(CLASSES.get(part));
  }

  @ParameterizedTest
  @EnumSource
  void dependenciesPointOneWay(Part part) {
    forbid(
        part,
        Stream.of(Part.values())
            .filter(other -> !part.mayUse(other))
            .map(Part::packages)
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SERVER")
  void onlyTheServerKnowsQuarkus(Part part) {
    forbid(
        part,
        "io.quarkus..",
        "io.smallrye..",
        "io.vertx..",
        "jakarta..",
        "org.eclipse.microprofile..",
        "org.jboss..");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "VERSIONSTORE")
  void onlyTheVersionStoreKnowsRocksDb(Part part) {
    forbid(part, "org.rocksdb..");
  }

  @Test
  void theVersionStoreKnowsNeitherTablesNorHttp() {
    forbid(Part.VERSIONSTORE, "org.apache.iceberg..", "org.apache.parquet..", "java.net.http..");
  }

  @Test
  void theClientNeedsOnlyJacksonAndTheJdk() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            Part.CLIENT.packages(),
            "java..",
            "javax.net..",
            "com.fasterxml.jackson..",
            "org.jspecify..")
        .check(CLASSES.get(Part.CLIENT));
  }

  private static void forbid(Part part, String... packages) {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(CLASSES.get(part));
  }
}

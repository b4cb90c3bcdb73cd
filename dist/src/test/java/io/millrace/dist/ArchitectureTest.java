package io.millrace.dist;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.millrace.model.Internal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "model",
                      "sources",
                      "sinks",
                      "transforms",
                      "checks",
                      "job",
                      "cdc-vitess",
                      "cdc-clickhouse",
                      "examples/library")
                  .map(module -> Path.of("..", module, "target/classes"))
                  .toList());

  @Test
  void dependenciesPointOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInAnyPackage("io.millrace..")
        .ensureAllClassesAreContainedInArchitecture()
        .layer("model")
        .definedBy("io.millrace.model..")
        .layer("sources")
        .definedBy("io.millrace.source..")
        .layer("sinks")
        .definedBy("io.millrace.sink..")
        .layer("transforms")
        .definedBy("io.millrace.transform..")
        .layer("checks")
        .definedBy("io.millrace.check..")
        .layer("job")
        .definedBy("io.millrace.job..")
        .layer("cdc-vitess")
        .definedBy("io.millrace.cdc.vitess..")
        .layer("cdc-clickhouse")
        .definedBy("io.millrace.cdc.clickhouse..")
        .layer("example")
        .definedBy("io.millrace.example..")
        .whereLayer("model")
        .mayNotAccessAnyLayer()
        .whereLayer("sources")
        .mayOnlyAccessLayers("model")
        .whereLayer("sinks")
        .mayOnlyAccessLayers("model")
        .whereLayer("transforms")
        .mayOnlyAccessLayers("model")
        .whereLayer("checks")
        .mayOnlyAccessLayers("model", "transforms")
        .whereLayer("job")
        .mayOnlyAccessLayers("model", "sources", "sinks", "transforms", "checks")
        .whereLayer("cdc-vitess")
        .mayOnlyAccessLayers("model", "sources")
        .whereLayer("cdc-clickhouse")
        .mayOnlyAccessLayers("model", "sinks")
        .whereLayer("example")
        .mayOnlyAccessLayers("model", "sources", "sinks")
        .check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "io.grpc, source",
    "com.clickhouse, sink",
    "org.apache.flink.cdc, cdc",
    "picocli, job"
  })
  void aLibraryStaysInItsModule(String library, String owner) {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.millrace." + owner + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(CLASSES);
  }

  @Test
  void theModelAndTheTransformsDoNoIo() {
    noClasses()
        .that()
        .resideInAnyPackage("io.millrace.model..", "io.millrace.transform..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.net..", "java.nio.file..", "java.sql..")
        .check(CLASSES);
  }

  @Test
  void everyPublicClassIsInternalOrInTheManual() throws IOException {
    String manual = Files.readString(Path.of("../docs/library.md"));
    assertThat(
            CLASSES.stream()
                .filter(
                    type ->
                        type.isTopLevelClass() && type.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(type -> !isInternal(type))
                .map(JavaClass::getSimpleName))
        .contains("VitessSource", "Rows")
        .allSatisfy(
            name ->
                assertThat(manual.contains("`" + name + "`"))
                    .as("%s is in docs/library.md, or its package is @Internal", name)
                    .isTrue());
  }

  @Test
  void theExampleNeedsOnlyThePublicApi() {
    noClasses()
        .that()
        .resideInAPackage("io.millrace.example..")
        .should()
        .accessClassesThat(
            DescribedPredicate.describe("are internal", ArchitectureTest::isInternal))
        .check(CLASSES);
  }

  private static boolean isInternal(JavaClass type) {
    if (type.getEnclosingClass().isPresent()) {
      return isInternal(type.getEnclosingClass().get());
    }
    return type.getPackage()
        .tryGetAnnotationOfType(Internal.class)
        .filter(mark -> Stream.of(mark.except()).noneMatch(type::isEquivalentTo))
        .isPresent();
  }
}

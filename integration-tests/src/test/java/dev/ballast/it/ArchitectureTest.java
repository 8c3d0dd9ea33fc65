package dev.ballast.it;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.ballast");

  @ParameterizedTest(name = "{0} may use: {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          api              | ''
          runtime          | api
          deployment       | api support
          replicaset       | api support
          deploymentconfig | api support
          disruption       | api support
          hpa              | api support
          housekeeping     | api support
          batch            | api support
          apps             | api support
          network          | api support
          node             | api support
          storage          | api support
          policy           | api support
          support          | api
          cluster          | ''
          testkit          | api runtime cluster
          assembly         | api runtime cluster
          """)
  void aModuleUsesOnlyTheModulesThatItMay(String module, String others) {
    String[] allowed =
        Stream.of((module + " " + others).strip().split(" "))
            .map(ArchitectureTest::packagesOf)
            .toArray(String[]::new);

    noClasses()
        .that()
        .resideInAPackage(packagesOf(module))
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.ballast..").and(not(resideInAnyPackage(allowed))))
        .check(PRODUCT);
  }

  @Test
  void onlyTheAssemblyKnowsOfOsgi() {
    noClasses()
        .that()
        .resideOutsideOfPackage(packagesOf("assembly"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.osgi..", "org.apache.felix..")
        .check(PRODUCT);
  }

  @Test
  void controllersReachTheServerOnlyThroughTheApi() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            Stream.of("runtime", "cluster", "testkit", "assembly")
                .map(ArchitectureTest::packagesOf)
                .toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("okhttp3..", "java.net.http..", "io.kubernetes.client.openapi..")
        .check(PRODUCT);
  }

  private static String packagesOf(String module) {
    return "dev.ballast." + module + "..";
  }
}

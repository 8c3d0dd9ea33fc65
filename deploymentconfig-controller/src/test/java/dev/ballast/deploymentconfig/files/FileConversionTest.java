package dev.ballast.deploymentconfig.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.command.CommandException;
import dev.ballast.deploymentconfig.conversion.Choices;
import dev.ballast.deploymentconfig.conversion.ImageMap;
import dev.ballast.deploymentconfig.model.Samples;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileConversionTest {
  /** A diff: lines with - are only in the input, and those with + only in the result. */
  private static final String WEB =
      """
       # The shop's front
      -apiVersion: apps.openshift.io/v1
      -kind: DeploymentConfig
      +apiVersion: apps/v1
      +kind: Deployment
       metadata: {name: web}
       spec:
         replicas: 3 # one in each zone
      +  revisionHistoryLimit: 10
      +  progressDeadlineSeconds: 600
         strategy:
           type: Recreate
         selector:
      -    app: web
      +    matchLabels:
      +      app: web
      -  triggers:
      -    - type: ConfigChange
         template:
           metadata:
             labels:
               app: web
      +        deploymentconfig: web
           spec:
             containers:
               - {name: app, image: 'app:1'}
       ---
       kind:    Service
       metadata: {name: "web"}
      """;

  private static final String BEFORE = WEB.replaceAll("(?m)^\\+.*\n", "").replaceAll("(?m)^.", "");
  private static final String AFTER = WEB.replaceAll("(?m)^-.*\n", "").replaceAll("(?m)^.", "");
  private static final String AUTOSCALER =
      """
      kind: ScaledObject
      spec:
        scaleTargetRef: {apiVersion: v1, kind: DeploymentConfig, name: web}
      """;

  @TempDir Path repository;
  private final StringWriter err = new StringWriter();

  private Path write(String name, String text) throws IOException {
    Path file = repository.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private FileConversion read(boolean recursive, String... names) {
    return new FileConversion(
        Stream.of(names).map(it -> repository.resolve(it).toString()).toList(),
        recursive,
        new Choices(new ImageMap(), false, false, false));
  }

  private void rewriteAll() {
    read(true, ".").rewrite(new PrintWriter(err));
  }

  private List<String> printedKinds(FileConversion conversion) {
    var out = new StringWriter();
    conversion.print(new PrintWriter(out), new PrintWriter(err));
    return Samples.documents(out.toString()).stream().map(it -> it.at("kind").text()).toList();
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, false, false", "UTF-8, true, true", "UTF-16LE, true, true"})
  void aFileKeepsItsLayoutAndItsEncoding(Charset charset, boolean bom, boolean crlf)
      throws IOException {
    String mark = bom ? "\uFEFF" : "";
    String newline = crlf ? "\r\n" : "\n";
    Path file =
        Files.writeString(
            repository.resolve("web.yaml"), mark + BEFORE.replace("\n", newline), charset);
    rewriteAll();
    assertThat(Files.readString(file, charset)).isEqualTo(mark + AFTER.replace("\n", newline));
  }

  @Test
  void onlyFilesThatChangeAreRewrittenAndTheyKeepTheirModeAndLinks() throws IOException {
    Path web = write(".openshift/web.yml", BEFORE);
    Files.setPosixFilePermissions(web, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(repository.resolve(".a.yaml"), web);
    Path autoscaler = write("scaling/keda.yaml", AUTOSCALER);
    Path other =
        Files.setLastModifiedTime(write("other.yaml", "kind: Secret"), FileTime.fromMillis(0));
    write("tsconfig.json", "{kind: // not JSON\n");
    write("chart/templates/service.yaml", "apiVersion: v1\nkind: {{ .Values.kind }}");
    write("tasks.yaml", "- kind: a playbook");

    rewriteAll();

    assertThat(web).hasContent(AFTER);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(web)))
        .isEqualTo("rw-r-----");
    assertThat(link).isSymbolicLink();
    assertThat(autoscaler).content().contains("{apiVersion: apps/v1, kind: Deployment, name: web}");
    assertThat(Files.getLastModifiedTime(other).toMillis()).isZero();
    assertThat(web.getParent().toFile().list()).containsExactly("web.yml");
    assertThat(err.toString()).endsWith("1 converted, 0 refused, 0 needing a look\n");
  }

  @Test
  void everyInputIsReadOnceAndSubfoldersOnlyWhenAsked() throws IOException {
    write("a/web.yaml", BEFORE);
    write("a/values.yaml", "replicas: 1 # any kind");
    write("a/deep/keda.yaml", AUTOSCALER);
    assertThat(printedKinds(read(false, "a", "a/web.yaml")))
        .containsExactly("Deployment", "Service");
    assertThat(printedKinds(read(false, "a/web.yaml", "a/deep/keda.yaml"))).hasSize(3);
    assertThat(printedKinds(read(true, "a"))).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          chart/templates/dc.yaml | {kind: DeploymentConfig, a: '{{ $a }}'}        | helm template
          dc.yaml                 | {kind: DeploymentConfig, a: '{{ .Values.a }}'} | helm template
          dc.yaml                 | {kind: DeploymentConfig, a: {{ .Values.a }}}   | helm template
          dc.yaml.j2              | {kind: DeploymentConfig, a: {{ a }}}           | render it first
          dc.yaml                 | {kind: DeploymentConfig                        | line 1
          service.yaml            | {apiVersion: v1, kind: Service                 | line 1
          """)
  void oneRefusalLeavesEveryFileAsItWas(String name, String text, String advice)
      throws IOException {
    Path web = write("web.yaml", BEFORE);
    write("chart/Chart.yaml", "name: shop");
    write(name, text);
    assertThatThrownBy(this::rewriteAll)
        .isInstanceOf(CommandException.class)
        .hasMessage("no file was changed: 1 converted, 1 refused, 0 needing a look");
    assertThat(err.toString().lines().findFirst().orElseThrow()).contains("refused", name, advice);
    assertThat(web).hasContent(BEFORE);
  }

  @Test
  void aFileThatIsSavedMeanwhileStopsAllWriting() throws IOException {
    Path autoscaler = write("keda.yaml", AUTOSCALER);
    write("web.yaml", BEFORE);
    FileConversion conversion = read(false, ".");
    write("web.yaml", BEFORE + "# more\n");
    assertThatThrownBy(() -> conversion.rewrite(new PrintWriter(err)))
        .hasMessageContainingAll("no file was changed", "web.yaml has changed");
    assertThat(autoscaler).hasContent(AUTOSCALER);
    assertThat(repository.toFile().list()).hasSize(2);
  }

  @Test
  void kustomizePatchesAndTargetsFollowTheirBase() throws IOException {
    write("base/web.yaml", BEFORE);
    String patch = "kind: DeploymentConfig\nmetadata: {name: web}\nspec: {replicas: 5}\n";
    String patches = "patches:\n- path: more.yaml\n- target: {kind: DeploymentConfig, name: web}\n";
    Path more = write("prod/more.yaml", patch);
    Path kustomization = write("prod/kustomization.yaml", patches);
    rewriteAll();
    assertThat(more).hasContent(patch.replace("Config", ""));
    assertThat(kustomization).hasContent(patches.replace("Config", ""));
  }

  @Test
  void aDeploymentOfTheSameNameInAnotherFolderOnlyNeedsALook() throws IOException {
    write("openshift/web.yaml", BEFORE);
    write("kubernetes/web.yaml", AFTER);
    rewriteAll();
    assertThat(err.toString()).contains("do not apply both", "0 refused, 1 needing a look");
  }
}

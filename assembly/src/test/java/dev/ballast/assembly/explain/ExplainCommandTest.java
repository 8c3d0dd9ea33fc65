package dev.ballast.assembly.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ExplainCommandTest {
  private final Reader reader = mock();
  private final Session session = mock();
  private final StringWriter out = new StringWriter();
  private String verdict = "Healthy";
  private List<String> advice = List.of();
  private int status;

  private final Explainer explainer =
      new Explainer() {
        @Override
        public ResourceType type() {
          return Kinds.DEPLOYMENT.type();
        }

        @Override
        public List<String> shortNames() {
          return List.of("deploy");
        }

        @Override
        public Explanation explain(Evidence evidence, Key key, Instant now) {
          return new Explanation(verdict, advice, List.of(Explanation.Line.of(verdict)), Map.of());
        }
      };

  @BeforeEach
  void connect() {
    when(session.reader()).thenReturn(reader);
    when(session.namespace()).thenReturn("shop");
    when(session.out()).thenReturn(new PrintWriter(out));
    when(reader.document(any(), any(), any())).thenReturn(Json.EMPTY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "deploy/web",
        "Deployment/web",
        "deployments web",
        "deployment.apps/web",
        "deployments.v1.apps/web"
      })
  void kindsAreSpeltAsForKubectl(String arguments) {
    assertThat(explain(arguments)).startsWith("Deployment shop/web: Healthy");
  }

  @ParameterizedTest
  @CsvSource({
    "web, is not KIND/NAME",
    "deploy/, is not KIND/NAME",
    "deploy/.., is not KIND/NAME",
    "deploy/web/status, is not KIND/NAME",
    "job/web, the kinds are deployment (deploy)",
    "deploy/web -o yaml, text or json",
    "deploy/web -A, cannot be used with names",
    "-l a=(, -l:"
  })
  void badArgumentsAreRefusedByName(String arguments, String message) {
    assertThatThrownBy(() -> explain(arguments))
        .isInstanceOf(CommandException.class)
        .hasMessageContaining(message);
  }

  @Test
  void controlCharactersNeverReachTheTerminal() {
    verdict = "a\u001b[2J\u009b\u007f\r\nforged";

    assertThat(explain("deploy/web"))
        .doesNotContainPattern("[\\p{Cc}&&[^\\n]]")
        .doesNotContain("\nforged");
    String json = explain("deploy/web -o json");
    assertThat(json).doesNotContainPattern("[\\p{Cc}&&[^\\n]]");
    assertThat(Json.parse(json).at("verdict").text()).isEqualTo(verdict);
  }

  @Test
  void eventsThatCannotBeReadCostOnlyThemselves() {
    when(reader.document(any(), any(), any()))
        .thenThrow(
            new ApiException(403, "Forbidden", "no"), new ApiException(500, "", "etcd is slow"));

    assertThat(explain("deploy/web"))
        .contains("Healthy", "not allowed to", "/namespaces/shop/events");
    assertThat(explain("deploy/web")).contains("Healthy", "events: etcd is slow");
  }

  @Test
  void anExplainerThatKnowsNothingOfTriageJoinsItByItsAdvice() {
    var web =
        new Metadata(
            new Key("shop", "web"),
            "1",
            "1",
            1,
            Map.of("tier", "front"),
            List.of(),
            List.of(),
            Instant.EPOCH,
            null);
    when(reader.list(Kind.metadataOnly(explainer.type()), "")).thenReturn(List.of(web));
    assertThat(explain("-A --exit-code").lines())
        .containsExactly("Nothing is unhealthy in the cluster");
    assertThat(status).isZero();

    verdict = "Not posted\u001b[2J";
    advice = List.of("Post it");

    assertThat(explain("-A").lines())
        .containsExactly(
            "1 problem in the cluster",
            "",
            "DEGRADED deployment/web in shop",
            "  Not posted\\u001b[2J",
            "  Next: Post it");
    assertThat(status).isZero();
    assertThat(Json.parse(explain("deploy -A -o json --exit-code")).at("problems").list())
        .hasSize(1);
    assertThat(status).isEqualTo(2);
    assertThat(explain("-A -l tier=back")).startsWith("Nothing is unhealthy");
  }

  @Test
  void aPipelineDoesNotPassOnWhatCouldNotBeRead() {
    when(reader.list(any(), any())).thenThrow(new ApiException(500, "", "etcd is slow"));

    assertThat(explain("-A --exit-code")).contains("as far as could be read", "etcd is slow");
    assertThat(status).isEqualTo(1);
  }

  @Test
  void aNamespaceThatDoesNotExistIsNotCalledHealthy() {
    assertThatThrownBy(() -> explain("deploy")).hasMessage("there is no Namespace shop");
  }

  @Test
  void severalNamesGetAReportEach() {
    assertThat(explain("deploy web cart"))
        .containsSubsequence("shop/web: Healthy", "\n\nDeployment shop/cart: Healthy");
    assertThat(Json.parse(explain("deploy/web deploy/cart -o json")).at("items").list()).hasSize(2);
  }

  private String explain(String arguments) {
    out.getBuffer().setLength(0);
    var command =
        CommandLine.populateCommand(
            new ExplainCommand(session, List.of(explainer)), arguments.split(" ", -1));
    command.run();
    status = command.getExitCode();
    return out.toString();
  }
}

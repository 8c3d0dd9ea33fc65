package dev.ballast.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.client.Pace;
import dev.ballast.api.object.Condition;
import dev.ballast.api.object.Crd;
import dev.ballast.api.object.Custom;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Schema;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The server and kubectl take a generated CRD as its records meant it. */
class SchemaIT {
  @Schema(rules = @Schema.Rule(value = "self.least <= self.most", message = "least is over most"))
  record Spec(
      @Schema(pattern = "^[a-z]+$", maximum = 8, column = "Host", description = "Who is served.")
          String host,
      @Schema(defaultValue = "2", minimum = 1, column = "Least") int least,
      @Schema(defaultValue = "5") int most) {}

  record Status(@Schema(column = "Ready") List<Condition> conditions) {}

  private static final Kind<Custom<Spec, Status>> SITES =
      Kind.records(
          new ResourceType("test.ballast.dev", "v1", "Site", "sites", true),
          Spec.class,
          Status.class);

  @RegisterExtension final TestCluster cluster = new TestCluster();

  @Test
  void itIsDescribedDefaultedValidatedAndPrinted() {
    cluster.install(
        new ControllerModule() {
          @Override
          public List<Controller<?>> controllers() {
            return List.of();
          }

          @Override
          public List<Json> manifests() {
            return List.of(Crd.of(SITES));
          }
        });
    Manifest shop = Manifest.of(SITES.type(), "shop").with("spec.host", "www");
    Map.of(
            shop.with("spec.host", "WWW"),
            "should match",
            shop.with("spec.host", "muchtoolong"),
            "Too long",
            shop.with("spec.least", 0),
            "greater than or equal to 1",
            shop.with("spec.least", 6),
            "least is over most")
        .forEach(
            (bad, why) -> assertThatThrownBy(() -> cluster.create(bad)).hasMessageContaining(why));

    cluster.create(shop);
    var site = cluster.get(SITES, "shop");
    var ready = Condition.of("Ready", true, "Served", "", site.metadata(), Instant.now());
    cluster
        .writer()
        .updateStatus(SITES, site, site.withStatus(new Status(ready.setIn(null))), Pace.NOW);

    assertThat(site.spec()).isEqualTo(new Spec("www", 2, 5));
    assertThat(cluster.kubectl("get", SITES.type().toString()))
        .containsPattern("NAME +HOST +LEAST +READY +AGE\nshop +www +2 +True ");
    String definition = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/" + SITES.type();
    assertThat(cluster.local().api().get(definition).toString()).contains("Who is served.");
  }
}

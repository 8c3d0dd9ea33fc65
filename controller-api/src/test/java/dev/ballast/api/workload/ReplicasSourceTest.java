package dev.ballast.api.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicasSourceTest {
  private static final Map<String, ?> REPLICAS = Map.of("f:spec", Map.of("f:replicas", Map.of()));

  @ParameterizedTest
  @CsvSource({
    "helm, Update, '', MANIFEST",
    "kubectl-client-side-apply, Update, '', MANIFEST",
    "argocd-controller, Update, '', MANIFEST",
    "any-gitops, Apply, '', MANIFEST",
    "any-gitops, Apply, scale, OTHER",
    "kubectl, Update, scale, OTHER",
    "kubectl-edit, Update, '', OTHER",
    "kubectl-patch, Update, '', OTHER",
    "argocd-server, Update, '', OTHER",
    "some-script, Update, '', OTHER"
  })
  void onlyAnApplyOrAKnownToolIsAManifest(
      String manager, String operation, String subresource, ReplicasSource source) {
    assertThat(sourceOf(entry(manager, operation, subresource, 0, REPLICAS))).isEqualTo(source);
  }

  @Test
  void kubectlApplyIsKnownUnderAnyName() {
    var annotations =
        Map.of(
            "f:annotations",
            Map.of("f:kubectl.kubernetes.io/last-applied-configuration", Map.of()));
    Json fields = Json.of(REPLICAS).with("f:metadata", annotations);

    assertThat(sourceOf(entry("ci", "Update", "", 0, fields))).isEqualTo(ReplicasSource.MANIFEST);
  }

  @Test
  void aManifestThatAgreesWithAnOperatorDidNotMakeTheChange() {
    assertThat(
            sourceOf(
                entry("kubectl-patch", "Update", "", 0, REPLICAS),
                entry("gitops", "Apply", "", 9, REPLICAS)))
        .isEqualTo(ReplicasSource.OTHER);
  }

  @ParameterizedTest
  @CsvSource({"4, UNOWNED", "5, UNOWNED", "6, UNOWNED_AFTER_APPLY"})
  void anApplyWithoutTheFieldCountsOnlyIfItIsNewerThanTheStatus(int second, ReplicasSource source) {
    var status =
        entry("ballast", "Update", "status", 5, Map.of("f:status", Map.of("f:replicas", Map.of())));

    assertThat(sourceOf(status, entry("gitops", "Apply", "", second, Map.of("f:spec", Map.of()))))
        .isEqualTo(source);
  }

  private static Map<String, ?> entry(
      String manager, String operation, String subresource, int second, Object fields) {
    return Map.of(
        "manager",
        manager,
        "operation",
        operation,
        "subresource",
        subresource,
        "time",
        Instant.ofEpochSecond(second),
        "fieldsV1",
        fields);
  }

  private static ReplicasSource sourceOf(Object... entries) {
    return ReplicasSource.of(
        Json.of(Map.of("metadata", Map.of("managedFields", List.of(entries)))));
  }
}

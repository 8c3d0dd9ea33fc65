package dev.ballast.api.triage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Difference;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadCheckTest {
  private static final String READY = "phase: 'Running' conditions {type: 'Ready' status: 'True'} ";
  private static final String LIMITED =
      "containers {name: 'app' resources {limits {key: 'memory' value {string: '64Mi'}}}} ";
  private static final String MOUNTING =
      "volumes {volumeSource {persistentVolumeClaim {claimName: 'data'}}}";
  private static final String UNSCHEDULABLE =
      "phase: 'Pending' conditions {type: 'PodScheduled' status: 'False' reason: 'Unschedulable'"
          + " message: 'Insufficient cpu'}";
  private static final String CLAIM =
      "metadata {namespace: 'shop' name: 'data' creationTimestamp {seconds: 1}} spec"
          + " {storageClassName: 'gp9'} status {phase: 'Pending'}";

  private final Scene scene = new Scene();

  private static String container(String fields) {
    return "containerStatuses {name: 'app' " + fields + "}";
  }

  private static String ended(String reason, int code, long secondsAgo) {
    return "lastState {terminated {reason: '%s' exitCode: %d finishedAt {seconds: %d}}} "
        .formatted(reason, code, Scene.NOW.getEpochSecond() - secondsAgo);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Pending | ContainerCreating          | FailedMount | secret "tls" not found             | cannot start (FailedMount): secret "tls" not found
          Pending | ImagePullBackOff           | Failed      | Failed to pull image: no such tag  | is in ImagePullBackOff: Failed to pull image: no such tag
          Pending | CreateContainerConfigError | BackOff     | something else                     | is in CreateContainerConfigError: the kubelet's words
          Running | ``                         | Unhealthy   | Readiness probe failed: 404        | is not ready: Readiness probe failed: 404
          Running | CrashLoopBackOff           | Unhealthy   | Liveness probe failed: timeout     | Liveness probe failed: timeout
          """)
  void theKubeletsEventIsTheCause(
      String phase, String waiting, String reason, String message, String cause) {
    scene
        .pod(
            "a",
            5,
            "",
            "phase: '"
                + phase
                + "' "
                + container(
                    "state {waiting {reason: '" + waiting + "' message: \"the kubelet's words\"}}"))
        .warning("a", "a", reason, message);

    assertThat(scene.causes()).singleElement().asString().contains(cause);
  }

  @Test
  void aKillForMemoryGivesTheExitCodeAndTheLimit() {
    scene.pod(
        "a",
        600,
        LIMITED,
        "phase: 'Running' "
            + container(
                "restartCount: 6 state {waiting {reason: 'CrashLoopBackOff'}} "
                    + ended("OOMKilled", 137, 30)));

    assertThat(scene.causes())
        .singleElement()
        .asString()
        .contains("OOMKilled (exit code 137)", "64Mi", "kubectl logs --previous -c app -n shop a");
  }

  @ParameterizedTest
  @CsvSource({
    "47, 30, true",
    "47, 7200, true",
    "47, 90000, false",
    "3, 30, true",
    "3, 7200, false",
    "1, 30, false"
  })
  void aReadyPodIsReportedOnlyWhileItKeepsRestarting(
      int restarts, long secondsAgo, boolean reported) {
    scene.pod(
        "a",
        99_000,
        "",
        READY
            + container(
                "ready: true restartCount: " + restarts + " " + ended("Error", 2, secondsAgo)));

    assertThat(scene.check().findings())
        .hasSize(reported ? 1 : 0)
        .allSatisfy(finding -> {
          assertThat(finding.severity()).isEqualTo(Finding.Severity.WARNING);
          assertThat(finding.cause().text()).contains(restarts + " restarts", "exit code 2");
        });
  }

  @Test
  void aClaimWhoseClassIsMissingOutranksTheSchedulersMessage() {
    scene.pod("a", 5, MOUNTING, UNSCHEDULABLE).add(Kinds.CLAIM, CLAIM);

    assertThat(scene.causes())
        .singleElement()
        .asString()
        .startsWith("The claim data asks for the storage class gp9, which does not exist");
  }

  @Test
  void aClaimThatOnlyWaitsForItsPodIsNotBlamed() {
    scene
        .pod("a", 600, MOUNTING, UNSCHEDULABLE)
        .add(Kinds.CLAIM, CLAIM)
        .add(Kinds.STORAGE_CLASS, "metadata {name: 'gp9'}");

    assertThat(scene.causes()).singleElement().asString().contains("Insufficient cpu");
  }

  @Test
  void whatMayNotBeReadIsNotCalledMissing() {
    scene.pod("a", 5, MOUNTING, UNSCHEDULABLE).add(Kinds.CLAIM, CLAIM).forbid(Kinds.STORAGE_CLASS);
    assertThat(scene.causes()).singleElement().asString().doesNotContain("does not exist");

    assertThat(scene.forbid(Kinds.CLAIM).causes())
        .singleElement()
        .asString()
        .doesNotContain("does not exist");
  }

  @Test
  void aLostNodeOutranksAProbeAndSaysWhenItsPodsGo() {
    scene
        .pod(
            "a",
            600,
            "nodeName: 'n1' tolerations {key: 'node.kubernetes.io/unreachable' effect: 'NoExecute'"
                + " tolerationSeconds: 300}",
            "phase: 'Running'")
        .warning("a", "a", "Unhealthy", "Readiness probe failed")
        .add(
            Kinds.NODE,
            "metadata {name: 'n1'} spec {taints {key: 'node.kubernetes.io/unreachable' effect:"
                + " 'NoExecute' timeAdded {seconds: 99940}}} status {conditions {type: 'Ready'"
                + " status: 'Unknown' lastTransitionTime {seconds: 99930}}}");

    assertThat(scene.causes())
        .singleElement()
        .asString()
        .startsWith("The node n1 has not reported for 70s")
        .contains("evicted from 1970-01-02T03:50:40Z, in 4m");
  }

  @Test
  void aPodThatIsOnlyStartingIsNoFindingAndTheEventsOfItsNamesakeAreNotItsOwn() {
    scene
        .pod("a", 5, "nodeName: 'n1'", "phase: 'Pending'")
        .warning("a", "an-earlier-uid", "FailedMount", "long cured");

    assertThat(scene.causes()).isEmpty();
  }

  @Test
  void whereTheEvidenceEndsItSaysWhatWasSeen() {
    scene.pod("a", 600, "nodeName: 'n1'", "phase: 'Running'");

    assertThat(scene.causes())
        .singleElement()
        .asString()
        .startsWith("Pod a has not been ready for 10m, and no event says why");
  }

  @Test
  void aFailedPodCountsOnlyUntilANewerOneWorks() {
    scene.pod("a", 600, "", "phase: 'Failed' reason: 'Evicted' message: 'low on disk'");
    assertThat(scene.causes()).singleElement().asString().contains("Evicted: low on disk");

    assertThat(scene.pod("b", 500, "", READY).causes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          error looking up service account shop/db: serviceaccount "db" not found | serviceaccount/shop/db   | kubectl create serviceaccount -n shop db
          exceeded quota: small, requested: pods=1                                | resourcequota/shop/small | refuses it: exceeded quota: small
          failed calling webhook "slow.example.com": context deadline exceeded    | webhook/slow.example.com | does not answer
          violates PodSecurity "restricted:latest"                                | ``                       | refuses it: violates PodSecurity
          serviceaccount "x; rm -r" not found                                     | serviceaccount/shop/x; rm -r | -n shop 'x; rm -r'
          """)
  void aRefusalNamesItsRule(String message, String source, String cause) {
    scene.warning(
        "web",
        "web",
        "FailedCreate",
        "Error creating: pods \"web-x7k2p\" is forbidden: " + message);

    assertThat(scene.check().findings())
        .singleElement()
        .satisfies(finding -> {
          assertThat(finding.cause().source()).isEqualTo(source);
          assertThat(finding.cause().toString()).contains(cause).doesNotContain("x7k2p");
        });
  }

  @Test
  void aChangeThatNobodyHasObservedPointsAtTheManager() {
    scene.add(
        Kinds.LEASE,
        "metadata {name: 'kube-controller-manager'} spec {renewTime {seconds: 99400}}");

    assertThat(scene.check().observed(false).findings())
        .map(finding -> finding.cause().text())
        .containsExactly("No controller-manager has renewed its Lease for 10m");
  }

  @Test
  void aStuckRolloutShowsWhatChangedButNoValueThatMayBeSecret() {
    String template =
        """
        {"metadata": {"annotations": {"checksum": "%s"}},
         "spec": {"containers": [{"name": "app", "image": "app:%s", "args": ["--token=%1$s"], "env": [
           {"name": "PASSWORD", "value": "%1$s"}, {"name": "KEY", "valueFrom": {"secretKeyRef": {"name": "v%2$s"}}}]}]}}
        """;
    var changes =
        Difference.between(
            Json.parse(template.formatted("hunter1", 1)),
            Json.parse(template.formatted("hunter2", 2)));
    scene.pod("a", 600, "nodeName: 'n1'", "phase: 'Running'");

    assertThat(scene.check().changing(() -> changes).findings().getFirst().changes().toString())
        .contains(
            "image: \"app:1\" -> \"app:2\"",
            "env[PASSWORD].value",
            "secretKeyRef.name: \"v1\" -> \"v2\"",
            "checksum: changed")
        .doesNotContain("hunter");
  }
}

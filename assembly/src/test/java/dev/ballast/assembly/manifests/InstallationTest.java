package dev.ballast.assembly.manifests;

import static dev.ballast.assembly.flags.Given.flags;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Permission;
import dev.ballast.api.Result;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.assembly.flags.Given;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.manifests.Installation.Shape;
import dev.ballast.assembly.selection.EnabledControllers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InstallationTest {
  private static final List<Controller<?>> REAPER =
      List.of(
          Controller.of("reaper", Kinds.POD)
              .may(Kinds.POD, "get", "delete")
              .runs(_ -> _ -> Result.done()));

  private static Installation installation(Shape shape, String... pairs) {
    return new Installation(
        shape, "home", PodFlags.of(flags(pairs), shape, new EnabledControllers(List.of())), REAPER);
  }

  private static List<String> verbs(Installation installation, String account, String resource) {
    return Needs.of(installation).stream()
        .filter(grant ->
            grant.account().equals(account) && grant.permission().resource().equals(resource))
        .flatMap(grant -> grant.permission().verbs().stream())
        .toList();
  }

  @Test
  void withServiceAccountsTheManagerOnlyWatchesAndRequestsThoseTokens() {
    Installation split = installation(Shape.DAEMON_SET, "use-service-account-credentials=true");

    assertThat(verbs(split, "", "pods")).containsOnly("list", "watch");
    assertThat(verbs(split, "reaper", "pods")).containsOnly("get", "delete");
    assertThat(Needs.of(split))
        .contains(
            Grant.of("kube-system", "", "serviceaccounts/token", "create")
                .limitedTo(List.of("reaper")));
  }

  @Test
  void aPodWhoseRbacLeavesOutTheLaterControllersNeverRunsThem() {
    var enabled = EnabledControllers.of(flags(), Given.fourControllers(), false);

    assertThat(PodFlags.of(flags(), Shape.DAEMON_SET, enabled).texts())
        .containsEntry("later-controllers", "false");
  }

  @Test
  void aDryRunMayOnlyRead() {
    assertThat(Needs.of(installation(Shape.DAEMON_SET, "dry-run=true", "secure-port=0")))
        .flatExtracting(grant -> grant.permission().verbs())
        .containsOnly("get", "list", "watch");
  }

  @Test
  void modulesInWatchedNamespacesNeedNothingOutsideThemAndTheirOwn() {
    assertThat(
            Needs.of(installation(Shape.DEPLOYMENT, "modules-only=true", "watch-namespaces=a,b")))
        .extracting(Grant::namespace)
        .containsOnly("a", "b", "home");
  }

  @Test
  void thePodAvoidsTheStockManagersPortAndThePersonsKubeconfig() {
    Json pod =
        new Workload(
                installation(
                    Shape.DAEMON_SET, "kubeconfig=/home/me/config", "cluster-name=x", "v=2"),
                "i")
            .object()
            .at("spec", "template", "spec");

    assertThat(pod.at("containers").list().getFirst().at("args").list())
        .map(Json::text)
        .containsExactly("--v=2", "--secure-port=10357", "--bind-address=127.0.0.1");
    assertThat(pod.at("containers").list().getFirst().at("livenessProbe", "httpGet", "host").text())
        .isEqualTo("127.0.0.1");
    assertThat(installation(Shape.DEPLOYMENT).flags().texts()).doesNotContainKey("bind-address");
    assertThatThrownBy(() -> installation(Shape.STATIC_POD, "secure-port=10257"))
        .hasMessageContaining("10257");
  }

  @Test
  void aStaticPodMountsTheFilesThatItsFlagsName() {
    Json pod =
        new Workload(installation(Shape.STATIC_POD, "client-ca-file=/pki/ca.crt"), "i").object();

    assertThat(pod.at("spec", "volumes").list())
        .map(volume -> volume.at("hostPath", "path").text())
        .contains("/pki/ca.crt", "/etc/kubernetes/controller-manager.conf");
  }

  private static List<Grant> needsOf(Controller.Builder<?> controller) {
    return Needs.of(
        new Installation(
            Shape.DAEMON_SET,
            "home",
            flags("use-service-account-credentials=true"),
            List.of(controller.runs(_ -> _ -> Result.done()))));
  }

  @Test
  void aLimitedPermissionIsGrantedForItsNamespaceAndNamesAlone() {
    var update = new Permission("", "configmaps", List.of("update"));
    assertThat(needsOf(Controller.keyed("signer").mayOnly(update, "kube-public", "cluster-info")))
        .filteredOn(grant -> grant.permission().equals(update))
        .containsExactly(new Grant("signer", "kube-public", update, List.of("cluster-info")));
  }

  @Test
  void aControllerThatWorksAsTheManagerGetsNoAccountAndNoToken() {
    assertThat(needsOf(Controller.keyed("tokens").asManager().may(Kinds.POD, "delete")))
        .contains(Grant.of("", "", "pods", "delete"))
        .allMatch(grant -> grant.account().isEmpty())
        .noneMatch(grant -> grant.permission().resource().startsWith("serviceaccounts"));
  }

  @Test
  void aPodThatPublishesTheRootCaTakesItFromTheNode() {
    Controller<?> publisher =
        Controller.keyed("publisher")
            .flags(Flag.text("root-ca-file", "", ""))
            .runs(_ -> _ -> Result.done());
    var enabled = EnabledControllers.of(flags(), Given.builtIn(() -> List.of(publisher)), true);
    GivenFlags given = PodFlags.of(flags(), Shape.DAEMON_SET, enabled);
    Json pod =
        new Workload(new Installation(Shape.DAEMON_SET, "home", given, List.of()), "i")
            .object()
            .at("spec", "template", "spec");
    assertThat(pod.at("volumes").list().getLast().at("hostPath").texts())
        .isEqualTo(Map.of("path", "/etc/kubernetes/pki/ca.crt", "type", "File"));
  }
}

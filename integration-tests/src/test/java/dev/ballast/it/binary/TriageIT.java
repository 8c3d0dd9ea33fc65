package dev.ballast.it.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.cluster.User;
import dev.ballast.deployment.DeploymentModule;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Outcome;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code ballast explain} on a namespace in which several things are broken. */
class TriageIT {
  private static final Kind<Json> DEPLOYMENTS = Kind.json(Kinds.DEPLOYMENT.type());

  @RegisterExtension final TestCluster cluster = new TestCluster();

  @Test
  void eachCauseIsToldOnceFromAFewListsWithWhateverMayBeRead() {
    breakThings();

    cluster.network().forget();
    Outcome triage = ballast(User.AUDITED_ADMIN, "explain", "--exit-code");
    assertThat(triage.status()).as(triage.toString()).isEqualTo(2);
    assertThat(triage.out())
        .containsOnlyOnce("The service account db does not exist")
        .containsSubsequence("DOWN deployment/api", "Also affects deployment/worker")
        .contains(
            "persistentvolumeclaim/data",
            "storage class gp9, which does not exist",
            "Also affects deployment/cache",
            "The rollout changes spec.containers[app].image: \"app:1\" -> \"missing:2\"",
            "Its selector app=catalog matches no pod. The nearest labels are app=catalogue",
            "It sends traffic to the Service nowhere, which does not exist",
            "metrics-server is missing",
            "pod/loner")
        .doesNotContain("deployment/catalogue", "replicaset/", "\u001b");
    assertThat(cluster.network().requests())
        .allMatch(it -> it.verb().equals("list"))
        .noneMatch(it -> it.resource().equals("secrets"))
        .hasSizeLessThan(25);

    assertThat(
            ballast(
                    User.AUDITED_ADMIN,
                    "explain",
                    "deploy/api",
                    "deploy/cache",
                    "ns/" + cluster.namespace())
                .output())
        .containsSubsequence(
            "Root cause:",
            "service account db",
            "Root cause:",
            "gp9",
            "What is wrong in it:",
            "pod/loner")
        .doesNotContain("What to do:");

    cluster.kubectl(
        "create",
        "role",
        "viewer",
        "--verb=get,list",
        "--resource=pods,deployments,replicasets,events,pvc");
    cluster.kubectl(
        "create", "rolebinding", "viewer", "--role=viewer", "--user=" + User.NOBODY.login());
    assertThat(ballast(User.NOBODY, "explain").output())
        .contains("service account db", "You are not allowed to", "list storageclasses")
        .doesNotContain("gp9, which does not exist");
  }

  private void breakThings() {
    var controllers = cluster.run(new DeploymentModule(), new ReplicaSetModule());
    cluster.create(Manifest.deployment("catalogue", 1));
    cluster.create(Manifest.deployment("web", 1));
    for (String name : List.of("api", "worker")) {
      cluster.create(
          Manifest.deployment(name, 1).with("spec.template.spec.serviceAccountName", "db"));
    }
    cluster.create(
        Manifest.of(Kinds.CLAIM.type(), "data")
            .with("spec.storageClassName", "gp9")
            .with("spec.accessModes", List.of("ReadWriteOnce"))
            .with("spec.resources.requests.storage", "1Gi"));
    cluster.create(
        Manifest.deployment("cache", 1)
            .image("unschedulable")
            .with(
                "spec.template.spec.volumes",
                List.of(
                    Map.of("name", "data", "persistentVolumeClaim", Map.of("claimName", "data")))));
    cluster.create(Manifest.pod("loner", "loner").image("crashing"));
    cluster.create(
        Manifest.of(Kinds.SERVICE.type(), "front")
            .with("spec.selector.app", "catalog")
            .with("spec.ports", List.of(Map.of("port", 80))));
    cluster.create(
        Manifest.of(
                new ResourceType("networking.k8s.io", "v1", "Ingress", "ingresses", true), "door")
            .with(
                "spec.defaultBackend.service",
                Map.of("name", "nowhere", "port", Map.of("number", 80))));
    cluster.create(Manifest.autoscaler("web", 1, 2));
    cluster.set(
        Kinds.AUTOSCALER,
        "web",
        "status.conditions",
        List.of(
            Map.of(
                "type",
                "ScalingActive",
                "status",
                "False",
                "reason",
                "FailedGetResourceMetric",
                "message",
                "404 page not found")));
    cluster.awaitRollout(DEPLOYMENTS, "catalogue");
    cluster.awaitRollout(DEPLOYMENTS, "web");
    cluster.setImage(DEPLOYMENTS, "web", "missing:2");
    for (String name : List.of("api", "worker")) {
      cluster.await(DEPLOYMENTS, name, it -> it.at("status").toString().contains("ReplicaFailure"));
    }
    await()
        .until(() ->
            cluster.list(Kinds.POD).stream().filter(pod -> pod.trouble() != null).count() == 3);
    cluster.await(DEPLOYMENTS, "web", it -> it.at("status", "observedGeneration").integer(0) == 2);
    cluster.await(DEPLOYMENTS, "cache", it -> it.at("status", "observedGeneration").exists());
    controllers.stop();
  }

  private Outcome ballast(User user, String... arguments) {
    var where =
        Stream.of("-n", cluster.namespace(), "--kubeconfig=" + cluster.network().kubeconfig(user));
    return cluster.shell(
        Binary.PATH, "", Stream.concat(Stream.of(arguments), where).toArray(String[]::new));
  }
}

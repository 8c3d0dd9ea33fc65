package dev.ballast.deployment.rollout;

import dev.ballast.api.workload.Causes;
import dev.ballast.api.workload.PodCounts;
import io.kubernetes.client.proto.IntStr.IntOrString;
import io.kubernetes.client.proto.V1.PodTemplateSpec;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.util.List;
import java.util.Optional;

/** Objects for the tests of decisions. */
public final class Samples {
  private Samples() {}

  /** At revision 1, with no surge, 25% unavailable and a deadline of a minute. */
  public static Deployment.Builder deployment(int replicas) {
    Deployment.Builder deployment = Deployment.newBuilder();
    deployment
        .getMetadataBuilder()
        .setNamespace("shop")
        .setName("web")
        .setUid("web-uid")
        .setGeneration(1)
        .putAnnotations(Annotations.REVISION, "1");
    deployment
        .getSpecBuilder()
        .setReplicas(replicas)
        .setProgressDeadlineSeconds(60)
        .setRevisionHistoryLimit(10)
        .setTemplate(template("app:1"))
        .getStrategyBuilder()
        .setType("RollingUpdate")
        .getRollingUpdateBuilder()
        .setMaxSurge(IntOrString.newBuilder().setType(0).setIntVal(0))
        .setMaxUnavailable(IntOrString.newBuilder().setType(1).setStrVal("25%"));
    return deployment;
  }

  static PodTemplateSpec.Builder template(String image) {
    PodTemplateSpec.Builder template = PodTemplateSpec.newBuilder();
    template.getMetadataBuilder().putLabels("app", "web");
    template.getSpecBuilder().addContainersBuilder().setName("app").setImage(image);
    return template;
  }

  public static Revision revision(int number, int size, int available) {
    ReplicaSet.Builder set = ReplicaSet.newBuilder();
    set.getMetadataBuilder()
        .setName("web-" + number)
        .setUid("uid-" + number)
        .putAnnotations(Annotations.REVISION, Integer.toString(number));
    set.getSpecBuilder().setReplicas(size);
    Causes causes =
        available < size
            ? new Causes(
                List.of(new Causes.Cause(size - available, "Unschedulable", "no free port")))
            : Causes.NONE;
    return new Revision(
        set.build(), new PodCounts(size, available, available, 0, Optional.empty()), causes, 0);
  }

  /** The last revision is the current one. */
  public static Rollout rollout(Deployment.Builder deployment, Revision... revisions) {
    return new Rollout(
        deployment.build(),
        deployment.getSpec().getReplicas(),
        List.of(revisions),
        revisions.length - 1);
  }
}

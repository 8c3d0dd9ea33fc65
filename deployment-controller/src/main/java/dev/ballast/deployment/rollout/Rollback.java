package dev.ballast.deployment.rollout;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;

import dev.ballast.api.Events;
import dev.ballast.api.client.Writer;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.util.Comparator;
import java.util.Optional;
import javax.inject.Inject;

/** Honours the annotation by which old clients ask for an earlier revision. */
public final class Rollback {
  private final Writer writer;
  private final Events events;

  @Inject
  Rollback(Writer writer, Events events) {
    this.writer = writer;
    this.events = events;
  }

  public static boolean isRequested(Deployment deployment) {
    return Annotations.number(deployment.getMetadata(), Annotations.ROLLBACK_TO).isPresent();
  }

  /** Removes the request and, if its revision exists, copies that template to the Deployment. */
  public void perform(Rollout rollout) {
    Deployment deployment = rollout.deployment();
    long wanted = Annotations.number(deployment.getMetadata(), Annotations.ROLLBACK_TO).orElse(0);
    Optional<Revision> target =
        wanted == 0
            ? rollout.old().stream().max(Comparator.comparingLong(Revision::number))
            : rollout.revisions().stream().filter(it -> it.number() == wanted).findFirst();
    Deployment.Builder next = deployment.toBuilder();
    next.getMetadataBuilder().removeAnnotations(Annotations.ROLLBACK_TO);
    if (target.isEmpty()) {
      writer.update(DEPLOYMENT, next.build());
      String missing = wanted == 0 ? "no earlier revision" : "no revision " + wanted;
      events.warning(
          DEPLOYMENT,
          deployment,
          "DeploymentRollbackRevisionNotFound",
          "There is " + missing + " to roll back to");
    } else if (target.equals(rollout.current())) {
      writer.update(DEPLOYMENT, next.build());
      events.warning(
          DEPLOYMENT,
          deployment,
          "DeploymentRollbackTemplateUnchanged",
          "Revision " + target.get().number() + " has the template that the Deployment has now");
    } else {
      restore(next, target.get().set());
      writer.update(DEPLOYMENT, next.build());
      events.normal(
          DEPLOYMENT,
          deployment,
          "DeploymentRollback",
          "Rolled back deployment \"%s\" to revision %d"
              .formatted(deployment.getMetadata().getName(), target.get().number()));
    }
  }

  private static void restore(Deployment.Builder deployment, ReplicaSet set) {
    deployment.getSpecBuilder().setTemplate(Templates.withoutHash(set.getSpec().getTemplate()));
    ObjectMeta.Builder metadata = deployment.getMetadataBuilder();
    Annotations.copied(metadata.build()).keySet().forEach(metadata::removeAnnotations);
    metadata.putAllAnnotations(Annotations.copied(set.getMetadata()));
  }
}

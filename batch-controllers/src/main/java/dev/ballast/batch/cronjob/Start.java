package dev.ballast.batch.cronjob;

import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Timestamps;
import dev.ballast.batch.job.JobConditions;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.ObjectReference;
import io.kubernetes.client.proto.V1Batch.CronJob;
import io.kubernetes.client.proto.V1Batch.CronJobStatus;
import io.kubernetes.client.proto.V1Batch.Job;
import io.kubernetes.client.proto.V1Batch.JobTemplateSpec;
import java.time.Instant;
import java.time.format.DateTimeFormatter;

/** One of a CronJob's starts, and its Job. */
record Start(Instant time, Job job) {
  static final String SCHEDULED = "batch.kubernetes.io/cronjob-scheduled-timestamp";

  /** The name that keeps any manager from running this start twice. */
  static Key jobKey(CronJob cron, Instant time) {
    ObjectMeta metadata = cron.getMetadata();
    return new Key(metadata.getNamespace(), metadata.getName() + "-" + time.getEpochSecond() / 60);
  }

  static Job desiredJob(CronJob cron, Instant time) {
    JobTemplateSpec template = cron.getSpec().getJobTemplate();
    Key key = jobKey(cron, time);
    var local = time.atZone(TimeZones.named(cron.getSpec().getTimeZone()));
    return Job.newBuilder()
        .setMetadata(
            ObjectMeta.newBuilder()
                .setNamespace(key.namespace())
                .setName(key.name())
                .putAllLabels(template.getMetadata().getLabelsMap())
                .putAllAnnotations(template.getMetadata().getAnnotationsMap())
                .putAnnotations(SCHEDULED, DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(local))
                .addOwnerReferences(
                    Owner.controller(Kinds.CRON_JOB.type(), Kinds.CRON_JOB.metadata(cron))
                        .toModel()))
        .setSpec(template.getSpec())
        .build();
  }

  /** The CronJob with this start in its status. */
  CronJob recordedIn(CronJob cron) {
    CronJobStatus.Builder status = cron.getStatus().toBuilder();
    if (Timestamps.read(status.getLastScheduleTime()).isBefore(time)) {
      status.setLastScheduleTime(Timestamps.of(time));
    }
    ObjectMeta metadata = job.getMetadata();
    if (!JobConditions.isFinished(job) && !History.isListed(job, cron)) {
      status.addActive(
          ObjectReference.newBuilder()
              .setApiVersion(Kinds.JOB.type().apiVersion())
              .setKind(Kinds.JOB.type().kind())
              .setNamespace(metadata.getNamespace())
              .setName(metadata.getName())
              .setUid(metadata.getUid())
              .setResourceVersion(metadata.getResourceVersion()));
    }
    return cron.toBuilder().setStatus(status).build();
  }
}

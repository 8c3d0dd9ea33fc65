package dev.ballast.storage.ephemeral;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Metrics;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.shared.Attempts;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.Notices;
import dev.ballast.storage.shared.PodClaimMetadata;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;

/** Makes the claims of pods' ephemeral volumes. The garbage collector removes them. */
public final class EphemeralVolumes implements Reconciler<Key> {
  private static final String FAILED = "FailedBinding";
  private static final Flag<Integer> WORKERS =
      Flag.integer(
          "concurrent-ephemeralvolume-syncs",
          5,
          "How many pods get their ephemeral claims at once.");

  private final Cache<StoragePod> pods;
  private final Cache<PersistentVolumeClaim> claims;
  private final Reader reader;
  private final Writer writer;
  private final Notices<StoragePod> notices;
  private final DoubleConsumer creates;
  private final DoubleConsumer failures;

  private EphemeralVolumes(
      Caches caches, Reader reader, Writer writer, Notices<StoragePod> notices, Metrics metrics) {
    this.pods = caches.of(StoragePod.KIND);
    this.claims = caches.of(Kinds.CLAIM);
    this.reader = reader;
    this.writer = writer;
    this.notices = notices;
    this.creates =
        metrics.counter(
            "ephemeral_volume_controller_create_total",
            "Attempts to create an ephemeral volume's claim.");
    this.failures =
        metrics.counter(
            "ephemeral_volume_controller_create_failures_total", "Such attempts that failed.");
  }

  /** The declaration. */
  public static Controller<Key> controller() {
    return Controller.keyed("ephemeral-volume-controller")
        .alias("ephemeral-volume")
        .eventSource("ephemeral_volume")
        .queueName("ephemeral_volume")
        .watches(
            StoragePod.KIND,
            (change, _) -> change.before() == null ? keysOf(List.of(change.latest())) : List.of())
        .watches(Kinds.CLAIM, EphemeralVolumes::usersOf)
        .may(Kinds.CLAIM, "create")
        .may(Kinds.POD, "get")
        .mayOn(Kinds.POD, "finalizers", "update")
        .workers(WORKERS)
        .runs(term ->
            new EphemeralVolumes(
                term.caches(),
                term.reader(),
                term.writer(),
                new Notices<>(StoragePod.KIND, term),
                term.metrics()));
  }

  private static List<Key> usersOf(Change<PersistentVolumeClaim> change, Caches caches) {
    ObjectMeta claim = change.latest().getMetadata();
    return keysOf(
        caches
            .of(StoragePod.KIND)
            .by(StoragePod.BY_CLAIM, new Key(claim.getNamespace(), claim.getName()).toString()));
  }

  private static List<Key> keysOf(List<StoragePod> pods) {
    return pods.stream()
        .filter(pod -> !pod.ephemeralClaims().isEmpty())
        .map(pod -> pod.metadata().key())
        .toList();
  }

  @Override
  public Result reconcile(Key key) {
    return pods.get(key)
        .filter(pod -> !pod.metadata().isDeleting())
        .map(pod -> Attempts.each(pod.ephemeralClaims(), name -> provide(pod, name)))
        .orElse(Result.done());
  }

  private Result provide(StoragePod pod, String name) {
    Optional<Metadata> existing = claims.get(pod.keyOf(name)).map(Kinds.CLAIM::metadata);
    if (existing.isEmpty()) {
      return notices.attempt(pod, FAILED, () -> create(pod, name));
    }
    return pod.controls(existing.get())
        ? Result.done()
        : notices.tell(
            pod,
            Notice.warning(
                FAILED,
                "Claim "
                    + name
                    + " was not created for this pod. Delete it, or rename the pod or its ephemeral"
                    + " volume"));
  }

  /**
   * The template is read afresh, which also keeps a pod that has just gone from ordering a disk.
   */
  private void create(StoragePod pod, String name) {
    reader
        .get(Kinds.WHOLE_POD, pod.metadata().key())
        .filter(fresh ->
            fresh.getMetadata().getUid().equals(pod.metadata().uid())
                && !fresh.getMetadata().hasDeletionTimestamp())
        .flatMap(fresh -> claimFor(fresh, name))
        .ifPresent(claim -> {
          creates.accept(1);
          try {
            writer.create(Kinds.CLAIM, claim);
          } catch (ApiException e) {
            failures.accept(1);
            throw e;
          }
        });
  }

  static Optional<PersistentVolumeClaim> claimFor(V1.Pod pod, String name) {
    return pod.getSpec().getVolumesList().stream()
        .filter(volume -> StoragePod.ephemeralClaim(pod, volume).equals(name))
        .map(volume -> volume.getVolumeSource().getEphemeral().getVolumeClaimTemplate())
        .map(template ->
            PersistentVolumeClaim.newBuilder()
                .setMetadata(
                    PodClaimMetadata.from(template.getMetadata(), Metadata.of(pod.getMetadata()))
                        .setName(name))
                .setSpec(template.getSpec())
                .build())
        .findFirst();
  }
}

package dev.ballast.storage.protection;

import dev.ballast.api.Controller;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Index;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.storage.shared.Attempts;
import dev.ballast.storage.shared.ClaimHolders;
import dev.ballast.storage.shared.Finalizer;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.Notices;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps a deleted claim until no pod uses it. Its keys are namespaces, so that one fresh list of
 * pods serves every claim that was deleted before it.
 */
public final class ClaimProtection implements Reconciler<Key> {
  private static final Finalizer FINALIZER = new Finalizer("kubernetes.io/pvc-protection");
  private static final String FAILED = "FailedProtection";
  private static final Index<PersistentVolumeClaim> DUE_BY_NAMESPACE =
      claim ->
          FINALIZER.isDue(claim.getMetadata())
              ? List.of(claim.getMetadata().getNamespace())
              : List.of();

  private final Cache<PersistentVolumeClaim> claims;
  private final Cache<StoragePod> pods;
  private final Reader reader;
  private final Writer writer;
  private final Notices<PersistentVolumeClaim> notices;

  private ClaimProtection(
      Caches caches, Reader reader, Writer writer, Notices<PersistentVolumeClaim> notices) {
    this.claims = caches.of(Kinds.CLAIM);
    this.pods = caches.of(StoragePod.KIND);
    this.reader = reader;
    this.writer = writer;
    this.notices = notices;
  }

  /** The declaration. */
  public static Controller<Key> controller() {
    return Controller.keyed("persistentvolumeclaim-protection-controller")
        .alias("pvc-protection")
        .account("pvc-protection-controller")
        .queueName("pvcprotection")
        .watches(Kinds.CLAIM, (change, _) -> namespacesDue(Stream.ofNullable(change.after())))
        .watches(
            StoragePod.KIND,
            (change, caches) ->
                namespacesDue(
                    change.latest().claimKeys().stream()
                        .flatMap(key -> caches.of(Kinds.CLAIM).get(key).stream())))
        .may(Kinds.CLAIM, "update")
        .may(Kinds.POD, "list")
        .retries(() -> RateLimiter.exponential(Duration.ofMillis(20), Duration.ofMinutes(1)))
        .runs(term ->
            new ClaimProtection(
                term.caches(), term.reader(), term.writer(), new Notices<>(Kinds.CLAIM, term)));
  }

  private static List<Key> namespacesDue(Stream<PersistentVolumeClaim> claims) {
    return claims
        .map(PersistentVolumeClaim::getMetadata)
        .filter(FINALIZER::isDue)
        .map(meta -> Key.of(meta.getNamespace()))
        .toList();
  }

  @Override
  public Result reconcile(Key namespace) {
    Result held = Result.done();
    List<PersistentVolumeClaim> unprotected = new ArrayList<>();
    List<PersistentVolumeClaim> unused = new ArrayList<>();
    for (PersistentVolumeClaim claim : claims.by(DUE_BY_NAMESPACE, namespace.name())) {
      Metadata metadata = Kinds.CLAIM.metadata(claim);
      Optional<Notice> hold =
          ClaimHolders.of(metadata, pods.by(StoragePod.BY_CLAIM, metadata.key().toString()));
      if (!metadata.isDeleting()) {
        unprotected.add(claim);
      } else if (hold.isPresent()) {
        held = held.or(notices.tell(claim, hold.get()));
      } else {
        unused.add(claim);
      }
    }
    return Attempts.all(
            List.of(
                () ->
                    Attempts.each(
                        unprotected, claim -> write(claim, FINALIZER.addedTo(claim.getMetadata()))),
                () -> unused.isEmpty() ? Result.done() : release(namespace.name(), unused)))
        .or(held);
  }

  /** Without its finalizer the claim goes, and its disk may be erased: a cache is not enough. */
  private Result release(String namespace, List<PersistentVolumeClaim> unused) {
    List<StoragePod> users;
    try {
      users =
          reader.list(StoragePod.KIND, namespace).stream().filter(StoragePod::hasVolumes).toList();
    } catch (ApiException e) {
      var notice =
          Notice.warning(
              FAILED,
              "The claim is kept, because its namespace's pods cannot be listed: "
                  + e.getMessage());
      unused.forEach(claim -> notices.tell(claim, notice));
      throw e;
    }
    return Attempts.each(
        unused,
        claim ->
            ClaimHolders.of(Kinds.CLAIM.metadata(claim), users)
                .map(hold -> notices.tell(claim, hold).or(Result.retry()))
                .orElseGet(() -> write(claim, FINALIZER.removedFrom(claim.getMetadata()))));
  }

  private Result write(PersistentVolumeClaim claim, ObjectMeta next) {
    return notices.attempt(
        claim,
        FAILED,
        () -> writer.update(Kinds.CLAIM, claim.toBuilder().setMetadata(next).build()));
  }
}

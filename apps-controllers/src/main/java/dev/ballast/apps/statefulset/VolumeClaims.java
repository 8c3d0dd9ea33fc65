package dev.ballast.apps.statefulset;

import dev.ballast.api.Events;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.inject.Inject;

/** Creates a set's claims, and keeps their owners as its retention policy says. */
final class VolumeClaims {
  static final Kind<Metadata> KIND = Kind.metadataOnly(Kinds.CLAIM.type());

  private final Cache<Metadata> claims;
  private final Reader reader;
  private final Writer writer;
  private final Events events;

  @Inject
  VolumeClaims(Caches caches, Reader reader, Writer writer, Events events) {
    this.claims = caches.of(KIND);
    this.reader = reader;
    this.writer = writer;
    this.events = events;
  }

  /** A claim is named TEMPLATE-SET-N, and both names may have dashes, so each reading is tried. */
  static List<Key> setsConcerned(Change<Metadata> change, Caches caches) {
    Metadata claim = change.latest();
    String stem = Ordinal.of(claim.name()).map(Ordinal::set).orElse("");
    return IntStream.range(0, stem.length())
        .filter(at -> stem.charAt(at) == '-')
        .mapToObj(at -> new Key(claim.namespace(), stem.substring(at + 1)))
        .filter(key -> caches.of(Kinds.STATEFUL_SET).get(key).isPresent())
        .toList();
  }

  /** Why the ordinal's claims cannot take a new pod yet, if they cannot. */
  Optional<String> obstacle(StatefulSpec set, Ordinal ordinal) {
    return existing(set, ordinal)
        .flatMap(claim -> Retention.of(set).obstacle(claim, ordinal).stream())
        .findFirst();
  }

  void createMissing(StatefulSpec set, Ordinal ordinal) {
    for (PersistentVolumeClaim template : set.claimTemplates()) {
      String name = ordinal.claimName(template);
      if (claims.get(set.key(name)).isEmpty()) {
        create(set, ordinal, DesiredObjects.claim(set, ordinal, template));
      }
    }
  }

  /**
   * Gives pending pods the claims that they lack, and every pod's claims their right owners.
   *
   * @param scalingDown whether the condemned pods are about to go
   */
  void maintain(Replicas replicas, boolean scalingDown) {
    StatefulSpec set = replicas.set();
    Retention.Fate condemned = scalingDown ? Retention.Fate.LEAVING : Retention.Fate.CONDEMNED;
    replicas
        .pods()
        .forEach((index, pod) -> {
          Ordinal ordinal = set.ordinal(index);
          if (set.wants(index)
              && pod.phase() == Pod.Phase.PENDING
              && !pod.metadata().isDeleting()) {
            createMissing(set, ordinal);
          }
          Retention.Fate fate = set.wants(index) ? Retention.Fate.WANTED : condemned;
          existing(set, ordinal).forEach(claim -> retain(set, claim, pod.metadata(), fate));
        });
    for (Metadata claim : claims.ownedBy(set.metadata())) {
      if (Ordinal.ofClaim(set, claim.name())
          .filter(it -> !replicas.pods().containsKey(it.index()))
          .isPresent()) {
        var _ = setOwners(set, claim, Retention.of(set)::ownersWithoutPod);
      }
    }
  }

  private void retain(StatefulSpec set, Metadata claim, Metadata pod, Retention.Fate fate) {
    Retention retention = Retention.of(set);
    boolean changed = setOwners(set, claim, owners -> retention.owners(owners, pod, fate));
    if ((changed || fate == Retention.Fate.LEAVING || !set.isObserved())
        && retention.isOverruled(claim.owners(), pod)) {
      events.warning(
          Kinds.STATEFUL_SET,
          set.object(),
          "ConflictingController",
          "PersistentVolumeClaim %s has another controller, so the retention policy does not apply to it"
              .formatted(claim.name()));
    }
  }

  /** Returns whether the claim's owners were wrong. The account may not patch a claim. */
  private boolean setOwners(StatefulSpec set, Metadata cached, UnaryOperator<List<Owner>> wanted) {
    if (wanted.apply(cached.owners()).equals(cached.owners())) {
      return false;
    }
    try {
      reader
          .get(Kinds.CLAIM, cached.key())
          .ifPresent(claim -> {
            List<Owner> owners = wanted.apply(Metadata.of(claim.getMetadata()).owners());
            writer.update(Kinds.CLAIM, DesiredObjects.withOwners(claim.toBuilder(), owners));
          });
      return true;
    } catch (ApiException e) {
      if (!e.isConflict()) {
        events.warning(
            Kinds.STATEFUL_SET,
            set.object(),
            "FailedUpdate",
            "update Claim %s in StatefulSet %s failed error: %s"
                .formatted(cached.name(), set.metadata().name(), e.getMessage()));
      }
      throw e;
    }
  }

  private void create(StatefulSpec set, Ordinal ordinal, PersistentVolumeClaim claim) {
    String name = claim.getMetadata().getName();
    String pod = "Pod %s in StatefulSet %s".formatted(ordinal.podName(), ordinal.set());
    try {
      writer.create(Kinds.CLAIM, claim);
      events.normal(
          Kinds.STATEFUL_SET,
          set.object(),
          "SuccessfulCreate",
          "create Claim %s %s success".formatted(name, pod));
    } catch (ApiException e) {
      if (e.isAlreadyExists()) {
        // It may be one that takes no pod, so look again once the cache has it.
        throw new ApiException(409, "Conflict", e.getMessage());
      }
      events.warning(
          Kinds.STATEFUL_SET,
          set.object(),
          "FailedCreate",
          "create Claim %s for %s failed error: %s".formatted(name, pod, e.getMessage()));
      throw e;
    }
  }

  private Stream<Metadata> existing(StatefulSpec set, Ordinal ordinal) {
    return set.claimTemplates().stream()
        .flatMap(template -> claims.get(set.key(ordinal.claimName(template))).stream());
  }
}

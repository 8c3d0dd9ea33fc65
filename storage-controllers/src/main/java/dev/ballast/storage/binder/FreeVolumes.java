package dev.ballast.storage.binder;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * Shares the free volumes out among claims that are reconciled at the same time.
 *
 * <p>A claim that chooses a volume keeps it until it is {@linkplain #release released}. So two
 * claims never race for the best fit, and a claim whose first write got no answer goes back to the
 * same volume. A claim that finds none joins a waiting list. A volume that comes free wakes the
 * first on that list that it suits, and passes to the next if that one does not take it. A thousand
 * new volumes so cost a thousand reconciles, and not a thousand for each claim.
 */
@Singleton
final class FreeVolumes {
  private static final Index<Offer> FREE_BY_CLASS =
      volume -> volume.isFree() ? List.of(volume.storageClass()) : List.of();

  private final Cache<Offer> volumes;
  private final WorkQueue claims;
  private final Map<Key, Demand> waiting = new LinkedHashMap<>();
  private final Map<Key, String> wokenFor = new HashMap<>();
  private final Map<Key, String> chosen = new HashMap<>();

  @Inject
  FreeVolumes(Caches caches, WorkQueue claims) {
    this.volumes = caches.of(Offer.KIND);
    this.claims = claims;
  }

  /** The volume that the claim chose before, while that binding can still be finished. */
  synchronized Optional<Offer> chosenBy(Demand demand) {
    return Optional.ofNullable(chosen.get(demand.claim()))
        .flatMap(name -> volumes.get(Key.of(name)))
        .filter(volume -> volume.isFreeFor(demand) || volume.isReservedFor(demand));
  }

  /** Chooses the best fit that no other claim has chosen, or puts the claim on the waiting list. */
  synchronized Optional<Offer> choose(Demand demand) {
    Key claim = demand.claim();
    String former = chosen.remove(claim);
    var taken = new HashSet<>(chosen.values());
    Optional<Offer> best =
        volumes.by(FREE_BY_CLASS, demand.storageClass()).stream()
            .filter(volume -> !taken.contains(volume.name()) && volume.isFreeFor(demand))
            .min(Offer.BEST_FIT);
    if (best.isPresent()) {
      chosen.put(claim, best.get().name());
      waiting.remove(claim);
    } else {
      waiting.put(claim, demand);
    }
    passOn(former);
    passOn(wokenFor.remove(claim));
    return best;
  }

  /** The claim needs no free volume, or cannot take one now. */
  synchronized void release(Key claim) {
    waiting.remove(claim);
    passOn(chosen.remove(claim));
    passOn(wokenFor.remove(claim));
  }

  /** Wakes the claim that has waited longest for such a volume. */
  synchronized void offer(Offer volume) {
    if (volume.isFree() && !chosen.containsValue(volume.name())) {
      waiting.values().stream()
          .filter(volume::isFreeFor)
          .findFirst()
          .ifPresent(demand -> {
            waiting.remove(demand.claim());
            wokenFor.put(demand.claim(), volume.name());
            claims.add(demand.claim());
          });
    }
  }

  private void passOn(@Nullable String volume) {
    if (volume != null) {
      volumes.get(Key.of(volume)).ifPresent(this::offer);
    }
  }
}

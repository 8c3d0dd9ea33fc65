package dev.ballast.disruption;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.inject.Inject;
import org.jspecify.annotations.Nullable;

/**
 * The scale of any other kind of owner, through discovery and {@code /scale}.
 *
 * <p>The owner's metadata is watched, and a reading stands until its version changes, so a pod
 * change costs no request. Where the watch does not work, the scale is polled. A slow server closes
 * the budget, rather than holding up a write that would tighten it.
 */
final class RemoteScales {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Duration REUSE = Duration.ofSeconds(1);
  private static final Duration POLL = Duration.ofSeconds(5);
  private static final Duration REDISCOVER = Duration.ofSeconds(30);

  private final Discovery discovery;
  private final Reader reader;
  private final OwnerWatches watches;
  private final Dependents dependents;
  private final InstantSource clock;

  private final Map<String, CompletableFuture<Reading>> readings = new ConcurrentHashMap<>();

  /**
   * One answer.
   *
   * @param stands whether it can still be used
   * @param recheck how soon to look again though nothing is seen to change
   */
  record Reading(Backing backing, BooleanSupplier stands, Duration recheck) {}

  @Inject
  RemoteScales(
      Discovery discovery,
      Reader reader,
      OwnerWatches watches,
      Dependents dependents,
      InstantSource clock) {
    this.discovery = discovery;
    this.reader = reader;
    this.watches = watches;
    this.dependents = dependents;
    this.clock = clock;
  }

  /** The owner's scale. The result always completes normally, and within two seconds. */
  CompletableFuture<Reading> of(String namespace, Owner owner) {
    CompletableFuture<Reading> reading =
        readings.compute(
            owner.uid(),
            (_, last) ->
                last != null && (!last.isDone() || last.join().stands().getAsBoolean())
                    ? last
                    : start(namespace, owner));
    if (reading.isDone()) {
      return reading;
    }
    Reading silence = polled(unknown(owner, "its scale takes too long to read"), POLL);
    var answer =
        reading.copy().completeOnTimeout(silence, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    // Look again after an answer that came too late, or that the owner has already outrun.
    var _ =
        answer.thenAcceptBoth(
            reading,
            (given, real) -> {
              if (!readings.containsKey(owner.uid())) {
                watches.release(owner.uid()); // It was forgotten while it was being read.
              } else if (!given.equals(real) || !real.stands().getAsBoolean()) {
                dependents.wake(owner.uid());
              }
            });
    return answer;
  }

  void forget(String uid) {
    readings.remove(uid);
    watches.release(uid);
    dependents.wake(uid); // Another budget may have just come to rest on it.
  }

  private CompletableFuture<Reading> start(String namespace, Owner owner) {
    return CompletableFuture.supplyAsync(() -> read(namespace, owner), Thread::startVirtualThread)
        .exceptionally(error -> polled(unknown(owner, unreadable(error.getCause())), POLL));
  }

  private Reading read(String namespace, Owner owner) {
    Optional<Catalog.Entry> entry =
        discovery
            .catalog()
            .find(owner.apiVersion(), owner.kind())
            .or(() -> discovery.refresh().find(owner.apiVersion(), owner.kind()));
    if (entry.isEmpty()) {
      return unwatched(owner, unknown(owner, "the server does not offer that kind"), POLL);
    }
    if (!entry.get().subresources().contains("scale")) {
      return unwatched(owner, new Backing.Unscalable(owner.kind()), REDISCOVER);
    }
    ResourceType type = entry.get().type();
    var key = new Key(type.namespaced() ? namespace : "", owner.name());
    Optional<String> version = watches.of(type).flatMap(it -> it.get(key)).map(Metadata::version);
    Backing backing = scale(type, key, owner);
    if (!(backing instanceof Backing.Scaled)) {
      return unwatched(owner, backing, POLL);
    }
    Cache<Metadata> watch = watches.hold(owner.uid(), type);
    if (watch.trouble().isPresent() || version.isEmpty()) {
      return polled(backing, POLL);
    }
    // A watch that breaks, as when its API is removed, tells no listener.
    return new Reading(
        backing,
        () -> watch.trouble().isEmpty() && watch.get(key).map(Metadata::version).equals(version),
        REDISCOVER);
  }

  private Backing scale(ResourceType type, Key key, Owner owner) {
    try {
      Scale scale = reader.scale(type, key);
      if (scale.metadata().uid().equals(owner.uid())) {
        return new Backing.Scaled(owner.uid(), scale.replicas());
      }
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
    return Backing.Unknown.missing(owner.kind(), owner.name());
  }

  private Reading unwatched(Owner owner, Backing backing, Duration period) {
    watches.release(owner.uid());
    return polled(backing, period);
  }

  private Reading polled(Backing backing, Duration period) {
    Instant now = clock.instant();
    return new Reading(backing, () -> clock.instant().isBefore(now.plus(REUSE)), period);
  }

  private static Backing unknown(Owner owner, String problem) {
    return new Backing.Unknown(owner.kind(), owner.name(), problem);
  }

  // The server's own message names one owner, and may differ with each attempt.
  private static String unreadable(@Nullable Throwable error) {
    String why =
        error instanceof ApiException refusal && refusal.code() != 0
            ? (refusal.code() + " " + refusal.reason()).strip()
            : "no usable answer";
    return "its scale cannot be read (" + why + ")";
  }
}

package dev.ballast.network.service;

import dev.ballast.api.Result;
import dev.ballast.api.object.Metadata;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to one Service since its last sync, and when the next may run.
 *
 * <p>A first change is synced at once, and so is any that could take traffic from a pod. Others
 * that follow a write are merged, for a millisecond for each endpoint that is ready: a Service with
 * none never waits, and one with many, whose writes cost most, misses a newcomer least.
 */
public final class Backlog {
  static final Duration LONGEST_MERGE = Duration.ofMillis(500);

  /** Brings a Service's slices or Endpoints up to date. */
  @FunctionalInterface
  public interface Sync {
    /** Returns how many endpoints are ready, or nothing if there was nothing to write. */
    OptionalInt run(Batch batch);
  }

  private final String uid;
  private String version = "";
  private boolean whole;
  private boolean urgent;
  private Set<String> pods = Set.of();
  private @Nullable Instant trigger;
  private Instant mergingUntil = Instant.MIN;

  Backlog(Metadata service) {
    uid = service.uid();
    trigger = service.created();
  }

  boolean isOf(Metadata service) {
    return uid.equals(service.uid());
  }

  synchronized void sees(Metadata service) {
    whole |= !version.equals(service.version());
    version = service.version();
  }

  synchronized void add(String pod, boolean atOnce, @Nullable Instant transition) {
    if (pods.isEmpty()) {
      pods = new HashSet<>();
    }
    pods.add(pod);
    urgent |= atOnce;
    trigger = TriggerTime.earliest(trigger, transition);
  }

  /** Makes the next sync look at every pod, and run at once. */
  public synchronized void invalidate() {
    whole = true;
  }

  /** Runs {@code sync} if one is due. After one that throws, the next looks at every pod. */
  public Result drain(InstantSource clock, Sync sync) {
    Batch batch;
    synchronized (this) {
      if (!whole && pods.isEmpty()) {
        return Result.done();
      }
      Instant now = clock.instant();
      // A clock that was set back must not hold a change.
      if (!whole
          && !urgent
          && now.isBefore(mergingUntil)
          && !now.plus(LONGEST_MERGE).isBefore(mergingUntil)) {
        return Result.againAt(mergingUntil);
      }
      batch = new Batch(whole, pods, trigger);
      whole = false;
      urgent = false;
      pods = Set.of();
      trigger = null;
    }
    try {
      sync.run(batch).ifPresent(ready -> wrote(clock.instant(), ready));
      return Result.done();
    } catch (RuntimeException | Error e) {
      failed(batch);
      throw e;
    }
  }

  private synchronized void wrote(Instant now, int ready) {
    mergingUntil = now.plusMillis(Math.min(ready, LONGEST_MERGE.toMillis()));
  }

  private synchronized void failed(Batch batch) {
    whole = true;
    trigger = TriggerTime.earliest(trigger, batch.trigger());
  }
}

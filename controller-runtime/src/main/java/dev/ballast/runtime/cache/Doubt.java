package dev.ballast.runtime.cache;

import java.time.Duration;

/**
 * Whether a cache may be of a history that the server no longer has. A server that was out of reach
 * may come back with a restored etcd, and takes writes before a watch can show that. Times are
 * nanoseconds on a monotonic clock.
 */
final class Doubt {
  /** A slow or failing list stops the controllers no longer than this. */
  static final Duration LONGEST = Duration.ofSeconds(10);

  /** A server that lacks a watch's version says so as soon as the watch is open. */
  static final Duration REFUSAL = Duration.ofMillis(200);

  private volatile boolean held;
  private long until;

  boolean isHeld() {
    return held;
  }

  synchronized void unreachable(long now) {
    held = true;
    until = now + LONGEST.toNanos();
  }

  synchronized void watchOpened(long now) {
    until = now + Math.min(until - now, REFUSAL.toNanos());
  }

  /** The watch cannot go on from its version, so only a list will tell. */
  synchronized void watchRefused(long now) {
    until = now + LONGEST.toNanos();
  }

  /** The store is level with the server. Returns whether that ends a doubt. */
  synchronized boolean end() {
    boolean was = held;
    held = false;
    return was;
  }

  /** Ends a doubt whose time is up, and returns whether it did. */
  synchronized boolean lapses(long now) {
    return held && now - until > 0 && end();
  }
}

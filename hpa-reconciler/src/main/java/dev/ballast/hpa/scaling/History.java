package dev.ballast.hpa.scaling;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What an autoscaler remembers. It is not stored, so each leader starts with none.
 *
 * @param proposals the sizes that its metrics asked for
 * @param changes the pods that it added, or as a negative number removed
 */
public record History(List<Entry> proposals, List<Entry> changes) {
  public static final History NONE = new History(List.of(), List.of());

  // The server's limit for a policy's period.
  private static final Duration LONGEST_PERIOD = Duration.ofMinutes(30);

  /** A number of pods, and when it came up. */
  record Entry(Instant time, int pods) {}

  /** Adds a proposal, and forgets those older than {@code keep}. */
  History proposed(int replicas, Duration keep, Instant now) {
    return new History(append(proposals, replicas, keep, now), changes);
  }

  public History scaled(int by, Instant now) {
    return new History(proposals, append(changes, by, LONGEST_PERIOD, now));
  }

  IntStream proposalsWithin(Duration window, Instant now) {
    return within(proposals, window, now).mapToInt(Entry::pods);
  }

  int changeWithin(Duration period, Instant now) {
    return within(changes, period, now).mapToInt(Entry::pods).sum();
  }

  private static List<Entry> append(List<Entry> entries, int pods, Duration keep, Instant now) {
    return Stream.concat(within(entries, keep, now), Stream.of(new Entry(now, pods))).toList();
  }

  private static Stream<Entry> within(List<Entry> entries, Duration span, Instant now) {
    Instant start = now.minus(span);
    return entries.stream().filter(entry -> entry.time().isAfter(start));
  }
}

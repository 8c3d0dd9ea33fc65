package dev.ballast.network.explain;

import com.google.common.collect.Sets;
import dev.ballast.api.object.Selector;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The pod labels that a selector which matches nothing was probably meant for. */
final class NearestLabels {
  private static final double NEAR_ENOUGH = 0.5;

  private record Match(String label, double score) {}

  private NearestLabels() {}

  /** For example {@code app=checkout}; empty if no pod's labels come near. */
  static Optional<String> to(Selector selector, Collection<Map<String, String>> candidates) {
    return candidates.stream()
        .distinct()
        .map(labels -> match(selector, labels))
        .filter(it -> it.score() >= NEAR_ENOUGH)
        .max(Comparator.comparingDouble(Match::score).thenComparing(Match::label))
        .map(Match::label);
  }

  private static Match match(Selector selector, Map<String, String> labels) {
    List<Match> best =
        selector.requirements().stream()
            .flatMap(wanted ->
                labels.entrySet().stream()
                    .map(label ->
                        new Match(label.getKey() + "=" + label.getValue(), score(wanted, label)))
                    .max(Comparator.comparingDouble(Match::score).thenComparing(Match::label))
                    .stream())
            .toList();
    return new Match(
        best.stream().map(Match::label).distinct().collect(Collectors.joining(",")),
        best.stream().mapToDouble(Match::score).average().orElse(0));
  }

  /**
   * The value counts most, since {@code app} and {@code app.kubernetes.io/name} are often mixed up.
   */
  private static double score(Selector.Requirement wanted, Map.Entry<String, String> label) {
    double key = likeness(wanted.key(), label.getKey());
    return likeness(String.join("", wanted.values()), label.getValue()) * (0.6 + 0.4 * key)
        + key / 1000;
  }

  /** The share of their pairs of letters that two words have in common. */
  private static double likeness(String one, String other) {
    Set<String> ours = pairs(one);
    Set<String> theirs = pairs(other);
    return 2.0 * Sets.intersection(ours, theirs).size() / (ours.size() + theirs.size());
  }

  private static Set<String> pairs(String word) {
    String padded = " " + word.toLowerCase(Locale.ROOT) + " ";
    return IntStream.range(1, padded.length())
        .mapToObj(end -> padded.substring(end - 1, end + 1))
        .collect(Collectors.toSet());
  }
}

package dev.ballast.deploymentconfig.conversion;

import java.util.ArrayList;
import java.util.List;

/** What there is to say about one file or object. */
public final class Findings {
  /** In the order in which a report gives them. */
  enum Weight {
    REFUSAL,
    WARNING,
    LOSS,
    NOTE
  }

  record Finding(Weight weight, String text) {}

  private final List<Finding> all = new ArrayList<>();
  private boolean config;

  /** It cannot be converted. */
  public void refuse(String why) {
    all.add(new Finding(Weight.REFUSAL, why));
  }

  /** It needs a look, because it may not work as it did. */
  public void warn(String why) {
    all.add(new Finding(Weight.WARNING, why));
  }

  public void note(String what) {
    all.add(new Finding(Weight.NOTE, what));
  }

  /** It is a DeploymentConfig, and counts as converted unless it is refused. */
  public void count() {
    config = true;
  }

  public void addAll(Findings other) {
    all.addAll(other.all);
    config |= other.config;
  }

  public boolean isRefused() {
    return !of(Weight.REFUSAL).isEmpty();
  }

  void lose(String what) {
    all.add(new Finding(Weight.LOSS, what));
  }

  boolean isConverted() {
    return config && !isRefused();
  }

  boolean needsALook() {
    return !isRefused() && !of(Weight.WARNING).isEmpty();
  }

  List<String> of(Weight weight) {
    return all.stream().filter(it -> it.weight() == weight).map(Finding::text).distinct().toList();
  }
}

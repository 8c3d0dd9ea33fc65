package dev.ballast.api.triage;

import dev.ballast.api.object.Difference;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.triage.Finding.Severity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Sets one workload beside its pods. {@link Triage#workload} begins it, and {@link #findings} ends
 * it.
 */
public final class WorkloadCheck {
  private static final int MOST_CHANGES = 5;

  private final Triage triage;
  private final ResourceType type;
  private final Metadata workload;
  private final int wanted;
  private final int available;
  private final List<Metadata> owners = new ArrayList<>();
  private boolean observed = true;
  private Optional<String> refusal = Optional.empty();
  private Supplier<List<Difference>> changes = List::of;

  WorkloadCheck(Triage triage, ResourceType type, Metadata workload, int wanted, int available) {
    this.triage = triage;
    this.type = type;
    this.workload = workload;
    this.wanted = wanted;
    this.available = available;
    owners.add(workload);
  }

  /** Also counts the pods of these objects, such as a Deployment's ReplicaSets. */
  public WorkloadCheck through(Collection<Metadata> sets) {
    owners.addAll(sets);
    return this;
  }

  /** Says whether a controller has seen its latest spec. */
  public WorkloadCheck observed(boolean observed) {
    this.observed = observed;
    return this;
  }

  /**
   * Gives the refusal that its status reports. Without one, its {@code FailedCreate} events are
   * read.
   */
  public WorkloadCheck refused(Optional<String> message) {
    this.refusal = message;
    return this;
  }

  /**
   * Gives what a rollout that is under way changes in the template. It is asked only if that is in
   * trouble.
   */
  public WorkloadCheck changing(Supplier<List<Difference>> changes) {
    this.changes = changes;
    return this;
  }

  /** One finding for each cause; none if it is healthy, or only starting. */
  public List<Finding> findings() {
    List<PodFacts> pods =
        owners.stream().flatMap(owner -> triage.around.podsOf(owner).stream()).toList();
    boolean seesPods = triage.around.mayRead(PodFacts.KIND);
    long ready =
        seesPods ? pods.stream().filter(pod -> pod.isActive() && pod.ready()).count() : available;
    List<RootCause> causes =
        workload.isDeleting() ? List.of() : seesPods ? causes(pods) : byStatus();
    if (causes.isEmpty()) {
      return List.of();
    }
    boolean held =
        !observed
            || refusal.isPresent()
            || pods.stream().anyMatch(pod -> pod.isActive() && !pod.ready());
    Severity severity =
        ready == 0 && wanted > 0
            ? Severity.DOWN
            : ready < wanted || held ? Severity.DEGRADED : Severity.WARNING;
    String symptom =
        Math.min(ready, wanted)
            + "/"
            + wanted
            + " pods are ready"
            + (ready >= wanted && held ? ", and a change is held up" : "");
    List<String> changed = describe(changes.get());
    return causes.stream()
        .map(cause -> new Finding(severity, type, workload, symptom, cause, changed))
        .toList();
  }

  private List<RootCause> byStatus() {
    return refusal
        .map(this::refusalCause)
        .or(() ->
            Optional.of(
                    RootCause.of(
                        "Its pods cannot be read",
                        Words.kubectl("describe " + type.plural(), workload.key())))
                .filter(_ -> available < wanted))
        .stream()
        .toList();
  }

  private List<RootCause> causes(List<PodFacts> pods) {

    long missing = wanted - pods.stream().filter(PodFacts::isActive).count();
    List<RootCause> causes = new ArrayList<>(triage.pods.ofWorkload(pods, wanted));
    Optional<RootCause> refused =
        refusal
            .or(() -> missing > 0 ? failedCreate(pods) : Optional.empty())
            .map(this::refusalCause);
    refused.ifPresent(causes::addFirst);
    if (!observed && refused.isEmpty()) {
      causes.add(triage.manager.unobserved());
    } else if (causes.isEmpty()
        && missing > 0
        && pods.stream().allMatch(pod -> pod.isFinished() || (pod.isActive() && pod.ready()))) {
      causes.add(
          triage
              .manager
              .lapsed()
              .orElse(
                  RootCause.of(
                      missing + " of its pods have not been created, and no event says why",
                      Words.kubectl("describe " + type.plural(), workload.key()))));
    }
    return causes;
  }

  /** Events outlast their cause, so one counts only until a pod has been created after it. */
  private Optional<String> failedCreate(List<PodFacts> pods) {
    return owners.stream()
        .flatMap(owner -> triage.around.warningsAbout(owner).stream())
        .filter(it -> it.reason().equals("FailedCreate"))
        .max(Comparator.comparing(Warning::time))
        .filter(it -> pods.stream().noneMatch(pod -> pod.metadata().created().isAfter(it.time())))
        .map(Warning::message);
  }

  private RootCause refusalCause(String message) {
    return RootCause.ofRefusal(workload.namespace(), message);
  }

  private static List<String> describe(List<Difference> differences) {
    List<String> lines =
        differences.stream()
            .filter(it -> !it.path().endsWith("pod-template-hash") && !it.path().endsWith("].name"))
            // A chart's checksum annotation is made from its Secret.
            .map(it ->
                it.path().startsWith("metadata.annotations")
                    ? it.path() + ": changed"
                    : it.toString())
            .toList();
    return lines.size() <= MOST_CHANGES
        ? lines
        : Stream.concat(
                lines.stream().limit(MOST_CHANGES),
                Stream.of("and " + (lines.size() - MOST_CHANGES) + " more"))
            .toList();
  }
}

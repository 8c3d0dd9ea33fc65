package dev.ballast.policy.admission;

import dev.ballast.api.Controller;
import dev.ballast.api.Events;
import dev.ballast.api.Flag;
import dev.ballast.api.Memory;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.queue.RateLimiter;
import io.kubernetes.client.proto.V1Admissionregistration.ValidatingAdmissionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** Checks each generation of a policy once, and publishes the warnings. */
public final class PolicyStatusController implements Reconciler<ValidatingAdmissionPolicy> {
  static final Kind<ValidatingAdmissionPolicy> KIND =
      Kind.model(
          new ResourceType(
              "admissionregistration.k8s.io",
              "v1",
              "ValidatingAdmissionPolicy",
              "validatingadmissionpolicies",
              false),
          ValidatingAdmissionPolicy.getDefaultInstance());

  /** The stock manager's too, or it could not clear these warnings later. */
  private static final String FIELD_MANAGER = "validatingadmissionpolicy-status";

  private static final Flag<Integer> WORKERS =
      Flag.integer(
          "concurrent-validating-admission-policy-status-syncs",
          5,
          "How many admission policies are type-checked at once.");

  /**
   * A new kind's schema comes a moment late. Clients wait for the status, so it is not for long.
   */
  private static final int RETRIES_FOR_SCHEMAS = 4;

  private final Discovery discovery;
  private final Reader reader;
  private final Writer writer;
  private final Events events;
  private final Memory<AtomicInteger> retries;

  private PolicyStatusController(
      Discovery discovery,
      Reader reader,
      Writer writer,
      Events events,
      Memory<AtomicInteger> retries) {
    this.discovery = discovery;
    this.reader = reader;
    this.writer = writer.as(FIELD_MANAGER);
    this.events = events;
    this.retries = retries;
  }

  public static Controller<ValidatingAdmissionPolicy> controller() {
    return Controller.of("validatingadmissionpolicy-status-controller", KIND)
        .queueName("validatingadmissionpolicy-status")
        .mayOn(KIND, "status", "patch")
        .workers(WORKERS)
        .retries(() -> RateLimiter.exponential(Duration.ofMillis(200), Duration.ofMinutes(5)))
        .runs(term ->
            new PolicyStatusController(
                term.discovery(),
                term.reader(),
                term.writer(),
                term.events(),
                term.memory(KIND, AtomicInteger::new)));
  }

  static boolean isChecked(ValidatingAdmissionPolicy policy) {
    return policy.getStatus().getObservedGeneration() >= policy.getMetadata().getGeneration();
  }

  @Override
  public Result reconcile(ValidatingAdmissionPolicy policy) {
    if (isChecked(policy)) {
      return Result.done();
    }
    Metadata metadata = KIND.metadata(policy);
    Catalog catalog = discovery.refresh();
    var schemas = new OpenApiSchemas(reader);
    List<KindSchema> kinds =
        PolicyKinds.matched(policy.getSpec(), catalog).stream()
            .flatMap(type -> schemas.of(type).stream())
            .toList();
    Optional<KindSchema> params =
        PolicyKinds.params(policy.getSpec(), catalog).flatMap(schemas::of);
    if (!schemas.failures().isEmpty()) {
      if (retries.of(metadata).getAndIncrement() < RETRIES_FOR_SCHEMAS) {
        return Result.retry();
      }
      warn(policy, "Checked without the schemas of " + String.join("; ", schemas.failures()));
    }
    publish(metadata, kinds.isEmpty() ? List.of() : check(policy, kinds, params));
    retries.of(metadata).set(0);
    return Result.done();
  }

  private List<ExpressionWarning> check(
      ValidatingAdmissionPolicy policy, List<KindSchema> kinds, Optional<KindSchema> params) {
    try {
      return TypeChecker.check(policy.getSpec(), kinds, params);
    } catch (RuntimeException | StackOverflowError e) {
      // It would fail in the same way again, and the policy is enforced regardless.
      warn(policy, "The type checker failed: %.300s".formatted(e));
      return List.of();
    }
  }

  private void warn(ValidatingAdmissionPolicy policy, String message) {
    events.warning(KIND, policy, "TypeCheckIncomplete", message);
  }

  private void publish(Metadata policy, List<ExpressionWarning> warnings) {
    Json typeChecking = Json.EMPTY.with("expressionWarnings", warnings.isEmpty() ? null : warnings);
    Patch status =
        Patch.apply(
                Map.of(
                    "metadata", Map.of("uid", policy.uid()),
                    "status",
                        Map.of(
                            "observedGeneration",
                            policy.generation(),
                            "typeChecking",
                            typeChecking)))
            .on("status");
    // Withdrawing the last warning takes typeChecking with it, which clients read as unfinished.
    if (!writer.patch(KIND, policy.key(), status).getStatus().hasTypeChecking()) {
      writer.patch(KIND, policy.key(), status);
    }
  }
}

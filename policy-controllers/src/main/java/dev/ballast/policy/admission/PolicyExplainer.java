package dev.ballast.policy.admission;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.V1Admissionregistration.ValidatingAdmissionPolicy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Shows a ValidatingAdmissionPolicy's warnings, and the bindings that put it in force. */
public final class PolicyExplainer implements Explainer {
  private static final Kind<Json> BINDINGS =
      Kind.json(
          new ResourceType(
              "admissionregistration.k8s.io",
              "v1",
              "ValidatingAdmissionPolicyBinding",
              "validatingadmissionpolicybindings",
              false));

  @Override
  public ResourceType type() {
    return PolicyStatusController.KIND.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of("vap");
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    ValidatingAdmissionPolicy policy = evidence.require(PolicyStatusController.KIND, key);
    List<Line> details = new ArrayList<>();
    List<String> advice = new ArrayList<>();
    evidence.list(BINDINGS, "").stream()
        .filter(binding -> binding.at("spec", "policyName").text().equals(key.name()))
        .map(binding ->
            "Bound by %s, with actions %s"
                .formatted(Metadata.of(binding).name(), binding.at("spec", "validationActions")))
        .forEach(text -> details.add(Line.of(text)));
    if (details.isEmpty() && !evidence.withheld(BINDINGS.type())) {
      advice.add("It has no effect until a ValidatingAdmissionPolicyBinding names it.");
    }
    var warnings = policy.getStatus().getTypeChecking().getExpressionWarningsList();
    String verdict = "Type checking found no fault";
    if (!PolicyStatusController.isChecked(policy)) {
      verdict =
          "Generation %d has not been type-checked".formatted(policy.getMetadata().getGeneration());
      advice.add("Check that validatingadmissionpolicy-status-controller runs.");
    } else if (!warnings.isEmpty()) {
      verdict = "Some of its expressions do not fit their kinds";
      advice.add(
          "Correct them. An expression that fails refuses the request, unless failurePolicy is"
              + " Ignore.");
      warnings.forEach(it ->
          details.add(
              new Line(
                  it.getFieldRef(),
                  it.getWarning().lines().filter(line -> !line.isBlank()).map(Line::of).toList())));
    }
    return new Explanation(verdict, advice, details, Map.of());
  }

  @Override
  public boolean joinsTriage() {
    return false;
  }
}

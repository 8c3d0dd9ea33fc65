package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.deploymentconfig.model.Config;
import java.util.Map;
import java.util.function.BiPredicate;

/** Points whatever names a converted DeploymentConfig by kind and name at its Deployment. */
public final class References {
  private static final ResourceType DEPLOYMENT = Kinds.DEPLOYMENT.type();

  private final BiPredicate<String, String> isConverted;
  private final boolean kustomization;
  private final Findings findings;

  /** {@code isConverted} takes a reference's namespace, which may be empty, and its name. */
  References(BiPredicate<String, String> isConverted, boolean kustomization, Findings findings) {
    this.isConverted = isConverted;
    this.kustomization = kustomization;
    this.findings = findings;
  }

  /** Whether a value says that it is, or refers to, one of OpenShift's DeploymentConfigs. */
  public static boolean namesAConfig(Json value) {
    String group = Fields.text(value.at("apiVersion")).replaceFirst("/?v\\d\\w*$", "");
    // Old autoscalers give their own group, or a Deployment's.
    return Config.TYPE.kind().equals(value.at("kind").plain())
        && (group.equals(Config.TYPE.group()) || !group.contains("."));
  }

  /** The reference with a Deployment's kind, and its group in the form that it used. */
  public static Json repointed(Json reference) {
    Json changed = reference.with("kind", DEPLOYMENT.kind());
    for (var field :
        Map.of(
                "apiVersion", DEPLOYMENT.apiVersion(),
                "apiGroup", DEPLOYMENT.group(),
                "group", DEPLOYMENT.group())
            .entrySet()) {
      if (reference.at(field.getKey()).exists()) {
        changed = changed.with(field.getKey(), field.getValue());
      }
    }
    return changed;
  }

  Json follow(Json object) {
    return follow("", object);
  }

  private Json follow(String path, Json value) {
    Json inside =
        Fields.mapped(
            value,
            (name, member) ->
                follow(path.isEmpty() || name.isEmpty() ? path + name : path + "." + name, member));
    return namesAConfig(value) ? reference(path, inside) : inside;
  }

  private Json reference(String path, Json reference) {
    String name = Fields.text(reference.at("name"));
    boolean scales = path.endsWith("scaleTargetRef");
    String verb = scales ? "scales" : "refers to";
    String where = scales ? "" : ", in " + path;
    if (reference.at("metadata").exists()) {
      findings.warn(path + " holds a whole DeploymentConfig: convert it apart, and put it back");
    } else if (reference.at("uid").exists()) {
      findings.warn(
          "%s names deploymentconfig/%s by a UID, which cannot follow".formatted(path, name));
    } else if (name.isEmpty() && !kustomization) {
      findings.warn(path + " applies to DeploymentConfigs, and so not to their Deployments");
    } else if (name.isEmpty() || isPattern(name)) {
      findings.warn(
          path + " now selects Deployments, also those that were never DeploymentConfigs");
      return repointed(reference);
    } else if (isConverted.test(Fields.text(reference.at("namespace")), name)) {
      findings.note("now %s deployment/%s%s".formatted(verb, name, where));
      // An autoscaler finds its target by the group, which the oldest ones leave out.
      return scales || (path.equals("spec.targetRef") && !reference.at("group").exists())
          ? repointed(reference).with("apiVersion", DEPLOYMENT.apiVersion())
          : repointed(reference);
    } else {
      findings.warn(
          "still %s deploymentconfig/%s%s, which is not in the input".formatted(verb, name, where));
    }
    return reference;
  }

  private boolean isPattern(String name) {
    return kustomization && name.chars().anyMatch(it -> "*|[(+".indexOf(it) >= 0);
  }
}

package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.Config;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Manifests with Deployments in place of their DeploymentConfigs, and references that follow. */
public final class ConvertedManifests {
  /** The fields of the spec that mean the same in both kinds. */
  private static final Set<String> PATCHABLE =
      Set.of("replicas", "template", "minReadySeconds", "revisionHistoryLimit", "paused");

  private final Choices choices;
  private final Report report;
  private final Neighbours neighbours;
  private final IdentityHashMap<Source, List<Json>> converted = new IdentityHashMap<>();

  /** Converts what it can, and tells {@code report} of the rest. */
  public ConvertedManifests(List<Source> sources, Choices choices, Report report) {
    this.choices = choices;
    this.report = report;
    this.neighbours = new Neighbours(sources);
    for (Source source : sources) {
      List<Json> documents = new ArrayList<>();
      for (Json document : source.documents()) {
        if (source.named() && !(document.plain() instanceof Map)) {
          report
              .about(source.name())
              .refuse("document " + (documents.size() + 1) + " is not a Kubernetes object");
        }
        documents.add(convert(new Placed(source, Parameters.NONE, document)));
      }
      converted.put(source, documents);
    }
    if (!report.hasRefusals()) {
      report.checkUseOf(choices.images());
      if (!neighbours.hasConfigs()) {
        report.about("warning").note("the input holds no DeploymentConfig");
      }
    }
  }

  /** One for each of the source's own. */
  public List<Json> documents(Source source) {
    return Objects.requireNonNull(converted.get(source));
  }

  private Json convert(Placed placed) {
    Findings findings = report.about(placed.subject());
    try {
      if (placed.isList()) {
        return list(placed);
      }
      if (placed.isTemplate()) {
        return template(placed, findings);
      }
      Json object = placed.isConfig() ? config(placed, findings) : other(placed);

      boolean kustomization = placed.source().isKustomization();
      Mentions.find(object).forEach(findings::warn);
      var references =
          new References(
              (namespace, name) -> neighbours.hasConfig(placed, namespace, name),
              kustomization,
              findings);
      if (kustomization || Source.isObject(object)) {
        return references.follow(object);
      }
      // What a values file or a playbook means by a reference is not known.
      if (object.toString().contains("\"kind\":\"" + Config.TYPE.kind() + "\"")) {
        findings.warn("it speaks of a DeploymentConfig but is not a manifest: change it by hand");
      }
      return object;
    } catch (IllegalArgumentException e) {
      findings.refuse(String.valueOf(e.getMessage()));
      return placed.object();
    }
  }

  private Json list(Placed placed) {
    Json list =
        placed.object().with("items", placed.members().stream().map(this::convert).toList());
    return placed.kind().equals(Placed.CONFIG_LIST)
        ? list.with("apiVersion", "v1").with("kind", "List")
        : list;
  }

  private Json template(Placed placed, Findings findings) {
    Json template = placed.object();
    List<Placed> members = placed.members();
    List<Json> objects = members.stream().map(this::convert).toList();
    if (objects.equals(template.at("objects").list())) {
      return template;
    }
    Mentions.find(template.with("objects", null)).forEach(findings::warn);
    Set<String> strategies =
        members.stream()
            .flatMap(Placed::leaves)
            .filter(Placed::isConfig)
            .flatMap(it -> Parameters.wholeOf(it.object().at("spec", "strategy", "type")).stream())
            .collect(Collectors.toSet());
    Json parameters =
        Fields.mapped(
            template.at("parameters"),
            (_, it) ->
                strategies.contains(it.at("name").text()) && it.at("value").text().equals("Rolling")
                    ? it.with("value", "RollingUpdate")
                    : it);
    // oc process no longer reads a Template of the core group.
    return template
        .with("apiVersion", "template.openshift.io/v1")
        .with("objects", objects)
        .with("parameters", parameters);
  }

  private Json config(Placed placed, Findings findings) {
    if (neighbours.isPatch(placed)) {
      return patch(placed.object(), findings);
    }
    var conversion = Conversion.of(placed.object(), placed.parameters(), choices);
    findings.addAll(conversion.findings());
    neighbours.check(placed, conversion, findings);
    return conversion.deployment();
  }

  private Json patch(Json patch, Findings findings) {
    List<String> foreign =
        patch.at("spec").fields().keySet().stream().filter(it -> !PATCHABLE.contains(it)).toList();
    if (!foreign.isEmpty()) {
      findings.refuse(
          "it is a kustomize patch of spec.%s, which a Deployment lacks or spells otherwise: take that out, and put it back by hand"
              .formatted(String.join(" and spec.", foreign)));
    } else if (!neighbours.hasConfigs()) {
      findings.refuse("it is a kustomize patch: convert it together with its base");
    } else if (patch.at("spec", "template", "spec").exists()) {
      findings.warn(
          "kustomize merges a Deployment's lists by name, where it may have replaced a"
              + " DeploymentConfig's: compare what it builds");
    }
    return References.repointed(patch);
  }

  private static Json other(Placed placed) {
    for (String kind : List.of(Config.TYPE.kind(), "Template")) {
      if (kind.equalsIgnoreCase(placed.kind())
          && !kind.equals(placed.kind())
          && placed.object().at("apiVersion").exists()) {
        throw new IllegalArgumentException(
            "the kind '%s' is not %s".formatted(placed.kind(), kind));
      }
    }
    if (Fields.text(placed.object().at("apiVersion")).startsWith(Config.TYPE.group() + "/")) {
      throw new IllegalArgumentException(
          "the kind '%.80s' is not DeploymentConfig".formatted(placed.kind()));
    }
    return placed.object();
  }
}

package dev.ballast.deploymentconfig.model;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The objects that a rollout creates, in OpenShift's format. */
public final class DesiredObjects {
  private static final int HOOK_GRACE_SECONDS = 10;

  private DesiredObjects() {}

  /** The ReplicationController of the latest version. */
  public static Json revision(Config config, int size) {
    Spec spec = config.spec().orElseThrow();
    String name = config.latestName();
    String version = String.valueOf(config.latestVersion());
    Map<String, String> identity = Map.of(Names.CONFIG, config.name(), Names.VERSION, version);
    Map<String, String> own = config.labelling(Map.of(Names.POD_REVISION, name));
    Json encoded =
        config
            .json()
            .with("apiVersion", Config.TYPE.apiVersion())
            .with("kind", Config.TYPE.kind())
            .with(List.of("metadata", "managedFields"), null);
    Map<String, String> state =
        Map.of(
            Names.ENCODED_CONFIG, encoded.toString(),
            Names.PHASE, Revision.Phase.NEW.toString(),
            Names.REASON, config.status().at("details", "message").text(),
            Names.DESIRED, String.valueOf(size),
            Names.REPLICAS, "0");
    Json pod = spec.template().at("metadata");
    Json template =
        spec.template()
            .with(List.of("metadata", "labels"), overlay(pod.at("labels").texts(), own))
            .with(
                List.of("metadata", "annotations"),
                overlay(
                    overlay(pod.at("annotations").texts(), identity),
                    Map.of(Names.REVISION, name)));
    return object(
        Kinds.REPLICATION_CONTROLLER.type(),
        new Key(config.metadata().namespace(), name),
        overlay(config.metadata().labels(), Map.of(Names.CONFIG, config.name())),
        overlay(identity, state),
        Owner.controller(Config.TYPE, config.metadata()),
        Map.of(
            "replicas",
            0,
            "minReadySeconds",
            spec.minReadySeconds(),
            "selector",
            overlay(spec.selector(), own),
            "template",
            template));
  }

  public static Json hookPod(Revision revision, Hook hook, Duration timeLeft) {
    Spec spec = revision.spec().orElseThrow();
    Metadata owner = revision.metadata();
    Json template = spec.template().at("spec");
    List<String> wanted = hook.exec().at("volumes").list().stream().map(Json::text).toList();
    Json container =
        pick(
                hook.container(),
                "image",
                "imagePullPolicy",
                "workingDir",
                "resources",
                "securityContext")
            .with("name", "lifecycle")
            .with("command", hook.exec().at("command"))
            .with("env", environment(owner, hook))
            .with("volumeMounts", named(hook.container().at("volumeMounts"), wanted));
    ResourceType type = Kinds.REPLICATION_CONTROLLER.type();
    return object(
        Kinds.POD.type(),
        new Key(owner.namespace(), hook.podName(owner.name())),
        overlay(
            spec.strategy().labels(),
            Map.of(Names.HOOK_FOR, owner.name(), Names.HOOK_TYPE, "hook-" + hook.stage())),
        overlay(spec.strategy().annotations(), Map.of(Names.REVISION, owner.name())),
        // Not as its controller, which would release a pod that it does not select.
        new Owner(type.apiVersion(), type.kind(), owner.name(), owner.uid(), false, false),
        pick(template, "imagePullSecrets", "securityContext", "nodeSelector")
            .with("containers", List.of(container))
            .with("volumes", named(template.at("volumes"), wanted))
            .with("restartPolicy", hook.failurePolicy().equals("Retry") ? "OnFailure" : "Never")
            .with("activeDeadlineSeconds", Math.max(1, timeLeft.toSeconds()))
            .with("terminationGracePeriodSeconds", HOOK_GRACE_SECONDS));
  }

  public static Json object(
      ResourceType type,
      Key key,
      Map<String, String> labels,
      Map<String, String> annotations,
      Owner owner,
      Object spec) {
    Map<String, Object> metadata =
        Map.of(
            "namespace", key.namespace(),
            "name", key.name(),
            "labels", labels,
            "annotations", annotations,
            "ownerReferences", List.of(owner));
    return Json.of(
        Map.of(
            "apiVersion",
            type.apiVersion(),
            "kind",
            type.kind(),
            "metadata",
            metadata,
            "spec",
            spec));
  }

  public static Map<String, String> overlay(Map<String, String> under, Map<String, String> over) {
    Map<String, String> both = new LinkedHashMap<>(under);
    both.putAll(over);
    return both;
  }

  /** The order is kept, because a variable may refer to an earlier one. */
  private static Collection<Json> environment(Metadata revision, Hook hook) {
    Json added =
        Json.of(
            List.of(
                Map.of("name", "OPENSHIFT_DEPLOYMENT_NAME", "value", revision.name()),
                Map.of("name", "OPENSHIFT_DEPLOYMENT_NAMESPACE", "value", revision.namespace())));
    Map<String, Json> variables = new LinkedHashMap<>();
    Stream.of(hook.container().at("env"), hook.exec().at("env"), added)
        .flatMap(list -> list.list().stream())
        .forEach(variable -> variables.put(variable.at("name").text(), variable));
    return variables.values();
  }

  private static List<Json> named(Json items, List<String> names) {
    return items.list().stream().filter(item -> names.contains(item.at("name").text())).toList();
  }

  public static Json pick(Json source, String... fields) {
    Json picked = Json.EMPTY;
    for (String field : fields) {
      picked = picked.with(field, source.at(field));
    }
    return picked;
  }
}

package dev.ballast.deploymentconfig.model;

import dev.ballast.api.object.Json;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.custom.QuantityFormatException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells whether two pod templates mean the same. A CRD stores a template as it was written, and
 * {@code oc} respells it on each update. Only spellings known to be equal are merged: a needless
 * rollout is better than a missed one.
 */
public final class Templates {
  /** Maps whose keys are the user's, and so say nothing about their values. */
  private static final Set<String> VERBATIM =
      Set.of("labels", "annotations", "nodeSelector", "matchLabels", "volumeAttributes", "options");

  /** Here an empty object selects everything, and an absent one does not. */
  private static final Set<String> EMPTY_MATTERS = Set.of("labelSelector", "namespaceSelector");

  private static final Set<String> QUANTITIES = Set.of("requests", "limits", "overhead");
  private static final Pattern QUANTITY =
      Pattern.compile("[0-9.]{1,30}([a-zA-Z]{0,2}|[eE]-?\\d\\d?)");

  private static final Json DEFAULTS =
      Json.parse(
          """
          {"dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler",
           "terminationGracePeriodSeconds": 30, "terminationMessagePolicy": "File",
           "terminationMessagePath": "/dev/termination-log", "protocol": "TCP", "scheme": "HTTP",
           "timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3,
           "initialDelaySeconds": 0, "hostPort": 0, "defaultMode": 420, "apiVersion": "v1",
           "divisor": "0", "readOnly": false, "hostNetwork": false, "hostPID": false,
           "hostIPC": false, "stdin": false, "stdinOnce": false, "tty": false, "value": "",
           "name": "", "key": "", "effect": "", "host": "", "medium": "", "subPath": "",
           "workingDir": "", "nodeName": "", "serviceAccountName": "", "serviceAccount": "",
           "priorityClassName": "", "type": "", "service": ""}
          """);

  private Templates() {}

  public static boolean same(Json one, Json other) {
    return one.equals(other) || normal("template", one).equals(normal("template", other));
  }

  private static Json normal(String name, Json value) {
    if (value.plain() instanceof List) {
      return Json.of(value.list().stream().map(item -> normal(name, item)).toList());
    }
    if (!(value.plain() instanceof Map) || VERBATIM.contains(name)) {
      return name.equals("sizeLimit") ? quantity(value) : value;
    }
    Map<String, Json> kept = new HashMap<>();
    value
        .fields()
        .forEach((field, member) -> {
          Json normal = QUANTITIES.contains(name) ? quantity(member) : normal(field, member);
          if (!saysNothing(name, value, field, normal)) {
            kept.put(field, normal);
          }
        });
    return Json.of(kept);
  }

  private static boolean saysNothing(String parentName, Json parent, String field, Json value) {
    return switch (value.plain()) {
      case null -> true;
      case Map<?, ?> fields -> fields.isEmpty() && !EMPTY_MATTERS.contains(field);
      case List<?> items -> items.isEmpty();
      case String policy when field.equals("imagePullPolicy") ->
          policy.equals(pullPolicy(String.valueOf(parent.at("image").plain())));
      // On an init container, this value makes a sidecar.
      case String policy when field.equals("restartPolicy") ->
          policy.equals("Always") && parentName.equals("spec");
      case String _
          when field.equals("serviceAccount") && value.equals(parent.at("serviceAccountName")) ->
          true;
      default ->
          value.equals(DEFAULTS.at(field))
              && !(parentName.endsWith("Probe") && field.startsWith("termination"));
    };
  }

  private static String pullPolicy(String image) {
    String last = image.substring(image.lastIndexOf('/') + 1);
    return !last.contains(":") || last.endsWith(":latest") || last.contains(":latest@")
        ? "Always"
        : "IfNotPresent";
  }

  private static Json quantity(Json value) {
    String text = String.valueOf(value.plain());
    try {
      return QUANTITY.matcher(text).matches()
          ? Json.of(Quantity.fromString(text).getNumber().stripTrailingZeros().toString())
          : value;
    } catch (QuantityFormatException | IllegalArgumentException _) {
      return value;
    }
  }
}

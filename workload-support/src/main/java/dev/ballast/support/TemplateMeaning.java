package dev.ballast.support;

import dev.ballast.api.object.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a pod template in JSON means, whichever release wrote it. Nulls say nothing, such as the
 * {@code creationTimestamp} of releases before 1.34, and an absent field has its default.
 */
final class TemplateMeaning {
  private static final Map<String, Object> CONTAINER =
      Map.of(
          "resources", Map.of(),
          "terminationMessagePath", "/dev/termination-log",
          "terminationMessagePolicy", "File");
  private static final Map<String, Object> PROBE =
      Map.of(
          "timeoutSeconds", 1, "periodSeconds", 10, "successThreshold", 1, "failureThreshold", 3);
  private static final Map<String, Object> FILES = Map.of("defaultMode", 420);

  /**
   * By the name of the field that holds the struct. A namesake elsewhere gets them too, which is
   * harmless, since the result is only compared.
   */
  private static final Map<String, Map<String, Object>> DEFAULTS =
      Map.ofEntries(
          Map.entry(
              "spec",
              Map.of(
                  "dnsPolicy", "ClusterFirst",
                  "restartPolicy", "Always",
                  "schedulerName", "default-scheduler",
                  "securityContext", Map.of(),
                  "terminationGracePeriodSeconds", 30,
                  "volumeMode", "Filesystem")),
          Map.entry("containers", CONTAINER),
          Map.entry("initContainers", CONTAINER),
          Map.entry("livenessProbe", PROBE),
          Map.entry("readinessProbe", PROBE),
          Map.entry("startupProbe", PROBE),
          Map.entry("configMap", FILES),
          Map.entry("downwardAPI", FILES),
          Map.entry("projected", FILES),
          Map.entry("secret", FILES),
          Map.entry("fieldRef", Map.of("apiVersion", "v1")),
          Map.entry("fileKeyRef", Map.of("optional", false)),
          Map.entry("grpc", Map.of("service", "")),
          Map.entry("hostPath", Map.of("type", "")),
          Map.entry("httpGet", Map.of("path", "/", "scheme", "HTTP")),
          Map.entry("ports", Map.of("protocol", "TCP")),
          Map.entry("resourceFieldRef", Map.of("divisor", "0")),
          Map.entry("serviceAccountToken", Map.of("expirationSeconds", 3600)));

  private static final Pattern LATEST = Pattern.compile("([^@]*/)?[^/:@]+(:latest(@.*)?)?");

  private TemplateMeaning() {}

  /** A value that is equal for two templates exactly if they make the same pods. */
  static Json of(Json template) {
    return Json.of(normal("template", template));
  }

  private static Object normal(String holder, Json value) {
    return switch (value.plain()) {
      case List<?> _ -> value.list().stream().map(item -> normal(holder, item)).toList();
      case Map<?, ?> _ -> struct(holder, value);
      case null, default -> value;
    };
  }

  private static Map<String, Object> struct(String holder, Json struct) {
    Map<String, Object> fields = new HashMap<>(DEFAULTS.getOrDefault(holder, Map.of()));
    if (holder.equals("containers") || holder.equals("initContainers")) {
      boolean latest = LATEST.matcher(struct.at("image").text()).matches();
      fields.put("imagePullPolicy", latest ? "Always" : "IfNotPresent");
    }
    struct
        .fields()
        .forEach((name, field) -> {
          if (field.exists()) {
            fields.put(name, normal(name, field));
          }
        });
    if (holder.equals("spec") && fields.containsKey("serviceAccount")) {
      fields.putIfAbsent("serviceAccountName", fields.remove("serviceAccount"));
    }
    return fields;
  }
}

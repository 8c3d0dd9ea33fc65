package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The tools that would put an object back as their source has it, and the marks that they leave.
 */
public enum Tracking {
  ARGO_CD("Argo CD", "argocd\\.argoproj\\.io/(tracking-id|instance|installation-id)=.*"),
  FLUX(
      "Flux",
      "((kustomize|helm)\\.toolkit\\.fluxcd\\.io/(name|namespace|checksum)|fluxcd\\.io/sync-(checksum|gc-mark))=.*"),
  HELM("Helm", "meta\\.helm\\.sh/.*|(app\\.kubernetes\\.io/managed-by|heritage)=(Helm|Tiller)");

  /** Argo CD may track by this label, but many other tools set it too. */
  private static final String INSTANCE = "app.kubernetes.io/instance";

  private final String tool;
  private final Pattern mark;

  Tracking(String tool, String mark) {
    this.tool = tool;
    this.mark = Pattern.compile(mark, Pattern.DOTALL);
  }

  /** The tools that track {@code object}, such as "Flux and Helm". */
  public static Optional<String> tools(Json object) {
    return Arrays.stream(values())
        .filter(it ->
            Stream.of("labels", "annotations")
                .flatMap(field -> object.at("metadata", field).texts().entrySet().stream())
                .anyMatch(entry -> it.marks(object, entry)))
        .map(it -> it.tool)
        .reduce((one, other) -> one + " and " + other);
  }

  /** Whether one of {@code object}'s labels or annotations is there to track it. */
  static boolean isMark(Json object, Map.Entry<String, String> entry) {
    return Arrays.stream(values()).anyMatch(it -> it.marks(object, entry));
  }

  private boolean marks(Json object, Map.Entry<String, String> entry) {
    return mark.matcher(entry.getKey() + "=" + entry.getValue()).matches()
        || (this == ARGO_CD
            && entry.getKey().equals(INSTANCE)
            && object.at("metadata", "managedFields").list().stream()
                .anyMatch(it -> it.at("manager").text().startsWith("argocd")));
  }
}

package ${package};

import dev.ballast.api.object.Condition;
import dev.ballast.api.object.Custom;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The custom resource. Its CRD is generated from these records. */
final class Notice {
  static final Kind<Custom<Spec, Status>> KIND =
      Kind.records(
          new ResourceType("example.com", "v1", "Notice", "notices", true),
          Spec.class,
          Status.class);

  @Schema(description = "A text to publish.")
  record Spec(
      @Schema(description = "What it says.", minimum = 1, maximum = 1000, column = "Text")
          String text,
      @Schema(description = "Who says so.") @Nullable String signature,
      @Schema(description = "What comes before the signature.", defaultValue = "--") String dash) {
    String page() {
      return signature == null ? text : text + "\n" + dash + " " + signature;
    }
  }

  record Status(
      long observedGeneration, String file, @Schema(column = "Ready") List<Condition> conditions) {}

  private Notice() {}
}

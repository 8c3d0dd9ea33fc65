package dev.ballast.runtime;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.ResourceType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A kind of rule by which admission refuses writes, and the word that shows it in a refusal. */
enum AdmissionRule {
  QUOTA("quota", new ResourceType("", "v1", "ResourceQuota", "resourcequotas", true)),
  MUTATING_WEBHOOK("webhook", configuration("MutatingWebhookConfiguration")),
  VALIDATING_WEBHOOK("webhook", configuration("ValidatingWebhookConfiguration"));

  private final String word;

  @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
  private final ResourceType type;

  AdmissionRule(String word, ResourceType type) {
    this.word = word;
    this.type = type;
  }

  private static ResourceType configuration(String kind) {
    String plural = kind.toLowerCase(Locale.ROOT) + "s";
    return new ResourceType("admissionregistration.k8s.io", "v1", kind, plural, false);
  }

  /** The kinds of rule that may have caused {@code refusal}. */
  static List<AdmissionRule> behind(ApiException refusal) {
    return Stream.of(values()).filter(rule -> refusal.getMessage().contains(rule.word)).toList();
  }

  ResourceType type() {
    return type;
  }
}

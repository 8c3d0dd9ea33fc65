package dev.ballast.policy;

import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.ResourceType;
import dev.ballast.policy.bootstrap.BootstrapTokens;
import dev.ballast.policy.bootstrap.ClusterInfo;
import dev.ballast.policy.tokens.TokenSecrets;
import dev.ballast.policy.tokens.legacy.LegacyTokens;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says whether a bootstrap or service-account token works. It prints none of a Secret's data. */
final class SecretExplainer implements Explainer {
  @Override
  public ResourceType type() {
    return Kinds.SECRET.type();
  }

  @Override
  public List<String> shortNames() {
    return List.of();
  }

  @Override
  public Explanation explain(Evidence evidence, Key key, Instant now) {
    V1.Secret secret = evidence.require(Kinds.SECRET, key);
    return switch (secret.getType()) {
      case BootstrapTokens.TYPE -> bootstrapToken(secret, evidence, now);
      case TokenSecrets.TYPE -> accountToken(secret, evidence);
      default -> of("No controller looks after Secrets of type " + secret.getType(), List.of());
    };
  }

  private static Explanation bootstrapToken(V1.Secret token, Evidence evidence, Instant now) {
    List<String> details =
        List.of(
            BootstrapTokens.expiration(token)
                .map(end -> "The token cleaner deletes it at " + end)
                .orElse("It never expires"));
    Optional<String> fault = BootstrapTokens.whyNotSigning(token, now);
    if (fault.isPresent()) {
      return of(
          "It does not sign cluster-info: " + fault.get(),
          details,
          "For 'kubeadm join', make one with 'kubeadm token create'.");
    }
    return evidence
        .get(Kinds.CONFIG_MAP, ClusterInfo.KEY)
        .map(info ->
            ClusterInfo.isSignedBy(token, info)
                ? of("It signs cluster-info", details)
                : of(
                    "Its signature is not in cluster-info",
                    details,
                    "Add bootstrapsigner to --controllers: * leaves it out."))
        .orElseGet(() ->
            of(
                "There is no ConfigMap " + ClusterInfo.KEY + " to sign",
                details,
                "kubeadm creates it; no controller does."));
  }

  private static Explanation accountToken(V1.Secret secret, Evidence evidence) {
    Key name = TokenSecrets.account(secret);
    Map<String, String> labels = secret.getMetadata().getLabelsMap();
    List<String> details = new ArrayList<>(List.of("For service account " + name.name()));
    Optional.ofNullable(labels.get(LegacyTokens.LAST_USED))
        .ifPresent(day -> details.add("Last used on " + day));
    if (!TokenSecrets.namesAnAccount(secret)) {
      return of(
          "It names no valid service account",
          details,
          "Correct its annotation kubernetes.io/service-account.name.");
    }
    Optional<V1.ServiceAccount> account =
        evidence.get(Kinds.SERVICE_ACCOUNT, name).filter(it -> TokenSecrets.belongsTo(secret, it));
    if (account.isEmpty()) {
      return of(
          "Its service account is missing, or has another UID, so it will be deleted",
          details,
          "Create the account, and then the Secret, with no token and no UID annotation.");
    }
    if (TokenSecrets.isListed(secret.getMetadata().getName(), account.get())) {
      details.add("The account lists it, so the legacy cleaner retires it once it is unused");
    }
    if (labels.containsKey(LegacyTokens.INVALID_SINCE)) {
      return of(
          "Its token was invalidated on "
              + labels.get(LegacyTokens.INVALID_SINCE)
              + ", for want of use",
          details,
          "To use it again, remove its label " + LegacyTokens.INVALID_SINCE + ".");
    }
    if (TokenSecrets.hasToken(secret)) {
      return of("It holds a token", details);
    }
    return of(
        "It has no token yet",
        details,
        secret.getImmutable()
            ? "Create it again, without 'immutable'."
            : "Check that the manager has --service-account-private-key-file.");
  }

  private static Explanation of(String verdict, List<String> details, String... advice) {
    return new Explanation(
        verdict, List.of(advice), details.stream().map(Explanation.Line::of).toList(), Map.of());
  }

  /** A triage reads no Secret's data. */
  @Override
  public boolean joinsTriage() {
    return false;
  }
}

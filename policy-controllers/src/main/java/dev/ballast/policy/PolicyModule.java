package dev.ballast.policy;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Flags;
import dev.ballast.api.command.Explainer;
import dev.ballast.policy.admission.PolicyExplainer;
import dev.ballast.policy.admission.PolicyStatusController;
import dev.ballast.policy.bootstrap.cleaner.TokenCleaner;
import dev.ballast.policy.bootstrap.signer.BootstrapSigner;
import dev.ballast.policy.certificates.RequestExplainer;
import dev.ballast.policy.certificates.approver.RequestApprover;
import dev.ballast.policy.certificates.cleaner.RequestCleaner;
import dev.ballast.policy.certificates.signer.RequestSigner;
import dev.ballast.policy.certificates.signer.SigningFlags;
import dev.ballast.policy.quota.QuotaController;
import dev.ballast.policy.quota.QuotaExplainer;
import dev.ballast.policy.roles.RoleAggregator;
import dev.ballast.policy.roles.RoleExplainer;
import dev.ballast.policy.tokens.TokenController;
import dev.ballast.policy.tokens.legacy.LegacyTokenCleaner;
import java.util.List;
import java.util.Optional;

/** Certificates, tokens, roles and quota, under upstream's names, flags and identities. */
public final class PolicyModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        RequestSigner.controller(),
        RequestApprover.controller(),
        RequestCleaner.controller(),
        BootstrapSigner.controller(),
        TokenCleaner.controller(),
        TokenController.controller(),
        LegacyTokenCleaner.controller(),
        RoleAggregator.controller(),
        QuotaController.controller(),
        PolicyStatusController.controller());
  }

  @Override
  public Optional<String> skipped(String controller, Flags flags) {
    return switch (controller) {
      case RequestSigner.NAME -> SigningFlags.skipped(flags);
      case TokenController.NAME -> TokenController.skipped(flags);
      default -> Optional.empty();
    };
  }

  @Override
  public void check(String controller, Flags flags) {
    switch (controller) {
      case RequestSigner.NAME -> SigningFlags.check(flags);
      case TokenController.NAME -> TokenController.check(flags);
      case LegacyTokenCleaner.NAME -> LegacyTokenCleaner.check(flags);
      default -> {}
    }
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(
        new RequestExplainer(),
        new SecretExplainer(),
        new RoleExplainer(),
        new QuotaExplainer(),
        new PolicyExplainer());
  }
}

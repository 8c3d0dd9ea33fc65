package dev.ballast.storage;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.FeatureGate;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.client.Reader;
import dev.ballast.api.command.Explainer;
import dev.ballast.storage.attach.AttachDetach;
import dev.ballast.storage.attach.AttachmentExplainer;
import dev.ballast.storage.binder.ClaimExplainer;
import dev.ballast.storage.binder.UnsupportedVolumes;
import dev.ballast.storage.binder.VolumeBinding;
import dev.ballast.storage.binder.VolumeExplainer;
import dev.ballast.storage.ephemeral.EphemeralVolumes;
import dev.ballast.storage.expand.VolumeExpansion;
import dev.ballast.storage.protection.AttributesClassExplainer;
import dev.ballast.storage.protection.AttributesClassProtection;
import dev.ballast.storage.protection.ClaimProtection;
import dev.ballast.storage.protection.VolumeProtection;
import dev.ballast.storage.resourceclaim.DeviceClaimExplainer;
import dev.ballast.storage.resourceclaim.DeviceClaims;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The eight storage controllers, under upstream's names, flags and identities. */
public final class StorageModule implements ControllerModule {
  private static final Flag<String> WATCH_NAMESPACES = Flag.text("watch-namespaces", "", "");

  /** These cannot judge a volume or a class that only another namespace uses. */
  private static final Set<String> NEED_ALL_NAMESPACES =
      Set.of(VolumeBinding.NAME, AttachDetach.NAME, AttributesClassProtection.NAME);

  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        VolumeBinding.controller(),
        AttachDetach.controller(),
        VolumeExpansion.controller(),
        ClaimProtection.controller(),
        VolumeProtection.controller(),
        AttributesClassProtection.controller(),
        EphemeralVolumes.controller(),
        DeviceClaims.controller());
  }

  @Override
  public Optional<String> skipped(String controller, Flags flags) {
    return NEED_ALL_NAMESPACES.contains(controller) && !flags.get(WATCH_NAMESPACES).isEmpty()
        ? Optional.of("it must see every namespace, and --watch-namespaces is set")
        : Optional.empty();
  }

  @Override
  public void check(String controller, Flags flags) {
    if (controller.equals(AttachDetach.NAME)) {
      AttachDetach.warnOfFlexDrivers(flags);
    }
  }

  @Override
  public List<String> unsupported(String controller, Reader reader, Flags flags) {
    return switch (controller) {
      case VolumeBinding.NAME -> UnsupportedVolumes.in(reader);
      case AttachDetach.NAME -> AttachDetach.unsupported(reader);
      default -> List.of();
    };
  }

  @Override
  public List<FeatureGate> featureGates() {
    return List.of(DeviceClaims.ADMIN_ACCESS);
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(
        new ClaimExplainer(),
        new VolumeExplainer(),
        new AttachmentExplainer(),
        new AttributesClassExplainer(),
        new DeviceClaimExplainer());
  }
}

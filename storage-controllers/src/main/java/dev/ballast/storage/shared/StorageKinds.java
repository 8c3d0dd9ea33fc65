package dev.ballast.storage.shared;

import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.V1Resource.ResourceClaim;
import io.kubernetes.client.proto.V1Resource.ResourceClaimTemplate;
import io.kubernetes.client.proto.V1Storage.CSIDriver;
import io.kubernetes.client.proto.V1Storage.VolumeAttachment;
import io.kubernetes.client.proto.V1Storage.VolumeAttributesClass;

/** The kinds that only the storage controllers read. */
public final class StorageKinds {
  private static final String STORAGE = "storage.k8s.io";
  private static final String RESOURCE = "resource.k8s.io";

  /** VolumeAttachments. */
  public static final Kind<VolumeAttachment> ATTACHMENT =
      Kind.model(
          new ResourceType(STORAGE, "v1", "VolumeAttachment", "volumeattachments", false),
          VolumeAttachment.getDefaultInstance());

  /** CSIDrivers. */
  public static final Kind<CSIDriver> CSI_DRIVER =
      Kind.model(
          new ResourceType(STORAGE, "v1", "CSIDriver", "csidrivers", false),
          CSIDriver.getDefaultInstance());

  /** VolumeAttributesClasses. */
  public static final Kind<VolumeAttributesClass> ATTRIBUTES_CLASS =
      Kind.model(
          new ResourceType(
              STORAGE, "v1", "VolumeAttributesClass", "volumeattributesclasses", false),
          VolumeAttributesClass.getDefaultInstance());

  /** ResourceClaims. */
  public static final Kind<ResourceClaim> RESOURCE_CLAIM =
      Kind.model(
          new ResourceType(RESOURCE, "v1", "ResourceClaim", "resourceclaims", true),
          ResourceClaim.getDefaultInstance());

  /** ResourceClaimTemplates. */
  public static final Kind<ResourceClaimTemplate> RESOURCE_CLAIM_TEMPLATE =
      Kind.model(
          new ResourceType(RESOURCE, "v1", "ResourceClaimTemplate", "resourceclaimtemplates", true),
          ResourceClaimTemplate.getDefaultInstance());

  private StorageKinds() {}
}

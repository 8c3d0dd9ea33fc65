package dev.ballast.storage.disk;

import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.CSIPersistentVolumeSource;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeSource;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Translates a migrated plugin's source for its CSI driver. The kubelet translates the same source,
 * and waits for the attachment of the handle that it gets, so each handle must be upstream's.
 */
final class CsiTranslation {
  private static final String UNSPECIFIED = "UNSPECIFIED";
  private static final Pattern EBS_URL = Pattern.compile("aws://[^/]*/+(vol-[^/]*)/*");
  private static final Pattern GCE_ZONE = Pattern.compile("([^-]*-[^-]*)-[^-]*");
  private static final Pattern AZURE_SECRET = Pattern.compile("azure-storage-account-(.+)-secret");

  private CsiTranslation() {}

  /** Throws {@link IllegalArgumentException} for a source that the driver cannot take. */
  static CSIPersistentVolumeSource of(MigratedPlugin plugin, PersistentVolume volume) {
    PersistentVolumeSource source = volume.getSpec().getPersistentVolumeSource();
    CSIPersistentVolumeSource.Builder csi =
        switch (plugin) {
          case AWS_EBS -> {
            var ebs = source.getAwsElasticBlockStore();
            yield csi(ebsHandle(ebs.getVolumeID()), ebs.getFsType(), ebs.getReadOnly())
                .putVolumeAttributes("partition", String.valueOf(ebs.getPartition()));
          }
          case GCE_PD -> {
            var pd = source.getGcePersistentDisk();
            String handle =
                "projects/%s/%s/disks/%s"
                    .formatted(UNSPECIFIED, gceLocation(volume.getMetadata()), pd.getPdName());
            yield csi(handle, pd.getFsType(), pd.getReadOnly())
                .putVolumeAttributes(
                    "partition", pd.getPartition() == 0 ? "" : String.valueOf(pd.getPartition()));
          }
          case AZURE_DISK -> azureDisk(source.getAzureDisk());
          case AZURE_FILE -> azureFile(source.getAzureFile(), volume);
          case CINDER -> {
            var cinder = source.getCinder();
            yield csi(cinder.getVolumeID(), cinder.getFsType(), cinder.getReadOnly());
          }
          case VSPHERE -> {
            var vmdk = source.getVsphereVolume();
            var translated = csi(vmdk.getVolumePath(), vmdk.getFsType(), false);
            yield vmdk.getStoragePolicyName().isEmpty()
                ? translated
                : translated.putVolumeAttributes("storagepolicyname", vmdk.getStoragePolicyName());
          }
          case PORTWORX ->
              csi(
                  source.getPortworxVolume().getVolumeID(),
                  source.getPortworxVolume().getFsType(),
                  false);
        };
    return csi.setDriver(plugin.driver()).build();
  }

  private static CSIPersistentVolumeSource.Builder csi(
      String handle, String fsType, boolean readOnly) {
    return CSIPersistentVolumeSource.newBuilder()
        .setVolumeHandle(handle)
        .setFsType(fsType)
        .setReadOnly(readOnly);
  }

  private static String ebsHandle(String id) {
    if (!id.startsWith("aws://")) {
      return id;
    }
    Matcher url = EBS_URL.matcher(id);
    if (!url.matches()) {
      throw new IllegalArgumentException("volumeID " + id + " is not aws://ZONE/vol-ID");
    }
    return url.group(1);
  }

  private static String gceLocation(ObjectMeta meta) {
    String beta = meta.getLabelsOrDefault("failure-domain.beta.kubernetes.io/zone", "");
    String label =
        beta.isEmpty() ? meta.getLabelsOrDefault("topology.kubernetes.io/zone", "") : beta;
    if (!label.contains("__")) {
      return "zones/" + (label.isEmpty() ? UNSPECIFIED : label);
    }
    List<String> regions =
        Stream.of(label.split("__", -1))
            .map(GCE_ZONE::matcher)
            .map(zone -> zone.matches() ? zone.group(1) : "")
            .distinct()
            .toList();
    if (regions.size() > 1 || regions.contains("")) {
      throw new IllegalArgumentException("the zones " + label + " are not of one region");
    }
    return "regions/" + regions.getFirst();
  }

  private static CSIPersistentVolumeSource.Builder azureDisk(V1.AzureDiskVolumeSource disk) {
    if (disk.hasKind() && !disk.getKind().equalsIgnoreCase("Managed")) {
      throw new IllegalArgumentException("its kind is " + disk.getKind() + ", not Managed");
    }
    var csi =
        csi(disk.getDiskURI(), disk.getFsType(), disk.getReadOnly())
            .putVolumeAttributes("kind", "Managed");
    if (!disk.getCachingMode().isEmpty()) {
      csi.putVolumeAttributes("cachingmode", disk.getCachingMode());
    }
    return disk.hasFsType() ? csi.putVolumeAttributes("fstype", disk.getFsType()) : csi;
  }

  private static CSIPersistentVolumeSource.Builder azureFile(
      V1.AzureFilePersistentVolumeSource share, PersistentVolume volume) {
    Matcher secret = AZURE_SECRET.matcher(share.getSecretName());
    String namespace =
        share.hasSecretNamespace()
            ? share.getSecretNamespace()
            : volume.getSpec().getClaimRef().getNamespace();
    String handle =
        String.join(
            "#",
            volume
                .getMetadata()
                .getAnnotationsOrDefault("kubernetes.io/azure-file-resource-group", ""),
            secret.find() ? secret.group(1) : share.getSecretName(),
            share.getShareName(),
            volume.getMetadata().getName(),
            namespace);
    return csi(handle, "", share.getReadOnly())
        .putVolumeAttributes("sharename", share.getShareName())
        .setNodeStageSecretRef(
            V1.SecretReference.newBuilder().setName(share.getSecretName()).setNamespace(namespace));
  }
}

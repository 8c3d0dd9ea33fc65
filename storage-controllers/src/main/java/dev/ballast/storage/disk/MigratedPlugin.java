package dev.ballast.storage.disk;

import io.kubernetes.client.proto.V1.PersistentVolumeSource;
import java.util.Optional;
import java.util.stream.Stream;

/** The in-tree plugins whose work has passed to a CSI driver. */
public enum MigratedPlugin {
  /** AWS Elastic Block Store. */
  AWS_EBS("aws-ebs", "ebs.csi.aws.com"),
  /** Google Compute Engine's persistent disks. */
  GCE_PD("gce-pd", "pd.csi.storage.gke.io"),
  /** Azure's managed disks. */
  AZURE_DISK("azure-disk", "disk.csi.azure.com"),
  /** Azure's file shares. */
  AZURE_FILE("azure-file", "file.csi.azure.com"),
  /** OpenStack Cinder. */
  CINDER("cinder", "cinder.csi.openstack.org"),
  /** vSphere. */
  VSPHERE("vsphere-volume", "csi.vsphere.vmware.com"),
  /** Portworx. */
  PORTWORX("portworx-volume", "pxd.portworx.com");

  private final String plugin;
  private final String driver;

  MigratedPlugin(String shortName, String driver) {
    this.plugin = "kubernetes.io/" + shortName;
    this.driver = driver;
  }

  /** The plugin with this name, if it has migrated. */
  public static Optional<MigratedPlugin> named(String plugin) {
    return Stream.of(values()).filter(it -> it.plugin.equals(plugin)).findFirst();
  }

  /** The plugin that a source is for, if it has migrated. */
  public static Optional<MigratedPlugin> of(PersistentVolumeSource source) {
    return Stream.of(values()).filter(it -> it.isIn(source)).findFirst();
  }

  private boolean isIn(PersistentVolumeSource source) {
    return switch (this) {
      case AWS_EBS -> source.hasAwsElasticBlockStore();
      case GCE_PD -> source.hasGcePersistentDisk();
      case AZURE_DISK -> source.hasAzureDisk();
      case AZURE_FILE -> source.hasAzureFile();
      case CINDER -> source.hasCinder();
      case VSPHERE -> source.hasVsphereVolume();
      case PORTWORX -> source.hasPortworxVolume();
    };
  }

  /** The plugin's name, such as {@code kubernetes.io/aws-ebs}. */
  public String plugin() {
    return plugin;
  }

  /** The name of its CSI driver. */
  public String driver() {
    return driver;
  }
}

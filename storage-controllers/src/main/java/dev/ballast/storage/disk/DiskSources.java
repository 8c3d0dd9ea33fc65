package dev.ballast.storage.disk;

import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1.CSIPersistentVolumeSource;
import io.kubernetes.client.proto.V1.PersistentVolume;
import io.kubernetes.client.proto.V1.PersistentVolumeSource;
import io.kubernetes.client.proto.V1.PersistentVolumeSpec;
import io.kubernetes.client.proto.V1.VolumeSource;
import java.util.List;
import java.util.Optional;

/** Finds the disk behind a volume. Most kinds of volume have none that must be attached. */
public final class DiskSources {
  private static final String ONCE = "ReadWriteOnce";
  private static final String READ_MANY = "ReadOnlyMany";
  private static final String WRITE_MANY = "ReadWriteMany";

  private DiskSources() {}

  /** The disk of a PersistentVolume. */
  public static Optional<DiskSource> of(PersistentVolume volume) {
    return read(volume, false);
  }

  /** The disk of a pod's volume that names no claim. */
  public static Optional<DiskSource> inline(V1.Volume volume, String namespace) {
    VolumeSource source = volume.getVolumeSource();
    PersistentVolumeSource persistent = asPersistent(source, namespace);
    if (persistent.getSerializedSize() == 0) {
      return Optional.empty();
    }
    return read(
        PersistentVolume.newBuilder()
            .setMetadata(ObjectMeta.newBuilder().setName(volume.getName()))
            .setSpec(
                PersistentVolumeSpec.newBuilder()
                    .setPersistentVolumeSource(persistent)
                    .addAccessModes(accessMode(source)))
            .build(),
        true);
  }

  private static Optional<DiskSource> read(PersistentVolume volume, boolean inline) {
    String name = volume.getMetadata().getName();
    PersistentVolumeSpec spec = volume.getSpec();
    Optional<MigratedPlugin> migrated = MigratedPlugin.of(spec.getPersistentVolumeSource());
    if (migrated.isEmpty()) {
      return disk(spec.getPersistentVolumeSource())
          .map(disk -> new DiskSource(disk, name, isShared(spec), false, null));
    }
    try {
      CSIPersistentVolumeSource csi = CsiTranslation.of(migrated.get(), volume);
      PersistentVolumeSpec translated =
          spec.toBuilder()
              .setPersistentVolumeSource(PersistentVolumeSource.newBuilder().setCsi(csi))
              .build();
      var disk = new Disk.Csi(csi.getDriver(), csi.getVolumeHandle());
      return Optional.of(
          new DiskSource(disk, name, isShared(spec), true, inline ? translated : null));
    } catch (IllegalArgumentException e) {
      var disk = new Disk.Untranslatable(migrated.get().plugin(), String.valueOf(e.getMessage()));
      return Optional.of(new DiskSource(disk, name, false, true, null));
    }
  }

  private static Optional<Disk> disk(PersistentVolumeSource source) {
    if (source.hasCsi()) {
      return Optional.of(
          new Disk.Csi(source.getCsi().getDriver(), source.getCsi().getVolumeHandle()));
    }
    if (source.hasIscsi()) {
      var iscsi = source.getIscsi();
      String target = iscsi.getTargetPortal() + ":" + iscsi.getIqn() + ":" + iscsi.getLun();
      return Optional.of(new Disk.Direct(Disk.Direct.ISCSI, target));
    }
    if (source.hasFc()) {
      var fc = source.getFc();
      String target =
          fc.getTargetWWNsCount() > 0
              ? "[" + String.join(" ", fc.getTargetWWNsList()) + "]:" + fc.getLun()
              : "[" + String.join(" ", fc.getWwidsList()) + "]";
      return Optional.of(new Disk.Direct(Disk.Direct.FIBRE_CHANNEL, target));
    }
    return source.hasFlexVolume()
        ? Optional.of(new Disk.Flex(source.getFlexVolume().getDriver()))
        : Optional.empty();
  }

  private static boolean isShared(PersistentVolumeSpec spec) {
    List<String> modes = spec.getAccessModesList();
    if (spec.getPersistentVolumeSource().hasGcePersistentDisk()) {
      // The in-tree plugin took any mode, but such a disk never had more than one writer.
      return modes.contains(READ_MANY) && !modes.contains(ONCE) && !modes.contains(WRITE_MANY);
    }
    return modes.contains(READ_MANY) || modes.contains(WRITE_MANY);
  }

  /** An inline volume has no access mode, so its kind of disk decides. */
  private static String accessMode(VolumeSource source) {
    if (source.hasIscsi() || source.hasFc() || source.hasAzureFile()) {
      return WRITE_MANY;
    }
    return source.getGcePersistentDisk().getReadOnly() || source.getPortworxVolume().getReadOnly()
        ? READ_MANY
        : ONCE;
  }

  private static PersistentVolumeSource asPersistent(VolumeSource source, String namespace) {
    var persistent = PersistentVolumeSource.newBuilder();
    if (source.hasAwsElasticBlockStore()) {
      persistent.setAwsElasticBlockStore(source.getAwsElasticBlockStore());
    } else if (source.hasGcePersistentDisk()) {
      persistent.setGcePersistentDisk(source.getGcePersistentDisk());
    } else if (source.hasAzureDisk()) {
      persistent.setAzureDisk(source.getAzureDisk());
    } else if (source.hasVsphereVolume()) {
      persistent.setVsphereVolume(source.getVsphereVolume());
    } else if (source.hasPortworxVolume()) {
      persistent.setPortworxVolume(source.getPortworxVolume());
    } else if (source.hasFc()) {
      persistent.setFc(source.getFc());
    } else if (source.hasFlexVolume()) {
      persistent.getFlexVolumeBuilder().setDriver(source.getFlexVolume().getDriver());
    } else if (source.hasIscsi()) {
      persistent
          .getIscsiBuilder()
          .setTargetPortal(source.getIscsi().getTargetPortal())
          .setIqn(source.getIscsi().getIqn())
          .setLun(source.getIscsi().getLun());
    } else if (source.hasCinder()) {
      persistent
          .getCinderBuilder()
          .setVolumeID(source.getCinder().getVolumeID())
          .setFsType(source.getCinder().getFsType())
          .setReadOnly(source.getCinder().getReadOnly());
    } else if (source.hasAzureFile()) {
      persistent
          .getAzureFileBuilder()
          .setSecretName(source.getAzureFile().getSecretName())
          .setSecretNamespace(namespace)
          .setShareName(source.getAzureFile().getShareName())
          .setReadOnly(source.getAzureFile().getReadOnly());
    }
    return persistent.build();
  }
}

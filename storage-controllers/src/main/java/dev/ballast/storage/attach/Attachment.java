package dev.ballast.storage.attach;

import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Described;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.disk.DiskSource;
import dev.ballast.storage.shared.StorageKinds;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Storage;
import io.kubernetes.client.proto.V1Storage.VolumeAttachment;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A VolumeAttachment. It does not hold its disk's handle, which only its name's hash proves.
 *
 * @param volume its PersistentVolume; empty for an inline disk
 * @param inlineDisk the disk of a pod's inline volume
 */
record Attachment(
    Metadata metadata,
    String node,
    String driver,
    String volume,
    Disk.@Nullable Csi inlineDisk,
    boolean attached,
    String attachError,
    String detachError)
    implements Described {
  static final Kind<Attachment> KIND = StorageKinds.ATTACHMENT.projectedWith(Attachment::of);
  static final Index<Attachment> BY_NODE = attachment -> List.of(attachment.node);

  /** Files it under its volume's name, or its inline disk's unique name. */
  static final Index<Attachment> BY_SOURCE =
      it -> List.of(it.inlineDisk == null ? it.volume : it.inlineDisk.uniqueName());

  private static final Pattern KUBELETS_NAME = Pattern.compile("csi-[0-9a-f]{64}");

  static Attachment of(Metadata metadata, VolumeAttachment attachment) {
    V1Storage.VolumeAttachmentSource source = attachment.getSpec().getSource();
    V1.CSIPersistentVolumeSource csi =
        source.getInlineVolumeSpec().getPersistentVolumeSource().getCsi();
    return new Attachment(
        metadata,
        attachment.getSpec().getNodeName().intern(),
        attachment.getSpec().getAttacher().intern(),
        source.getPersistentVolumeName(),
        source.hasInlineVolumeSpec() ? new Disk.Csi(csi.getDriver(), csi.getVolumeHandle()) : null,
        attachment.getStatus().getAttached(),
        attachment.getStatus().getAttachError().getMessage(),
        attachment.getStatus().getDetachError().getMessage());
  }

  /** The object that asks a driver to attach a disk. */
  static VolumeAttachment request(Disk.Csi disk, DiskSource source, String node) {
    VolumeAttachment.Builder attachment = VolumeAttachment.newBuilder();
    attachment.getMetadataBuilder().setName(disk.attachmentName(node));
    var from =
        attachment.getSpecBuilder().setAttacher(disk.driver()).setNodeName(node).getSourceBuilder();
    if (source.inlineSpec() == null) {
      from.setPersistentVolumeName(source.volume());
    } else {
      from.setInlineVolumeSpec(source.inlineSpec());
    }
    return attachment.build();
  }

  /** Whether a manager made it. Some backup tools make their own, under other names. */
  boolean isManaged() {
    return KUBELETS_NAME.matcher(metadata.name()).matches();
  }

  boolean isOf(Disk disk) {
    return disk instanceof Disk.Csi csi
        && csi.driver().equals(driver)
        && csi.attachmentName(node).equals(metadata.name());
  }
}

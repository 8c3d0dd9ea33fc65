package dev.ballast.storage.disk;

import io.kubernetes.client.proto.V1.PersistentVolumeSpec;
import org.jspecify.annotations.Nullable;

/**
 * A disk, as one volume describes it.
 *
 * @param disk the disk
 * @param volume the name of the PersistentVolume, or of the pod's inline volume
 * @param shared whether it may be attached to several nodes at once
 * @param migrated whether an in-tree source was translated for a CSI driver
 * @param inlineSpec what the attachment of an inline volume carries in place of a volume's name
 */
public record DiskSource(
    Disk disk,
    String volume,
    boolean shared,
    boolean migrated,
    @Nullable PersistentVolumeSpec inlineSpec) {}

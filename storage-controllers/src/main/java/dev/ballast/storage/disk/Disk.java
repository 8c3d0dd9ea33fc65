package dev.ballast.storage.disk;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/** What a volume is stored on. Two volumes may share one, so attaching goes by disk. */
public sealed interface Disk {
  /** The name in a node's {@code volumesAttached} and {@code volumesInUse}. */
  String uniqueName();

  /** Its plugin, as upstream's metrics spell it. */
  String plugin();

  /** Whether Ballast can attach it. */
  default boolean isAttachable() {
    return this instanceof Csi || this instanceof Direct;
  }

  /** The disk with a unique name; empty for a plugin whose disks Ballast leaves alone. */
  static Optional<Disk> named(String uniqueName) {
    int caret = uniqueName.indexOf('^');
    if (uniqueName.startsWith(Csi.PREFIX) && caret > 0) {
      return Optional.of(
          new Csi(
              uniqueName.substring(Csi.PREFIX.length(), caret), uniqueName.substring(caret + 1)));
    }
    return Stream.of(Direct.ISCSI, Direct.FIBRE_CHANNEL)
        .filter(plugin -> uniqueName.startsWith(plugin + "/"))
        .findFirst()
        .map(plugin -> new Direct(plugin, uniqueName.substring(plugin.length() + 1)));
  }

  /**
   * A disk that a CSI driver attaches when it sees a VolumeAttachment.
   *
   * @param driver the driver's name
   * @param handle the driver's name for the disk
   */
  record Csi(String driver, String handle) implements Disk {
    private static final String PREFIX = "kubernetes.io/csi/";

    @Override
    public String uniqueName() {
      return PREFIX + driver + "^" + handle;
    }

    @Override
    public String plugin() {
      return "kubernetes.io/csi:" + driver;
    }

    /** The name of its VolumeAttachment on a node. The kubelet reads no other. */
    public String attachmentName(String node) {
      try {
        byte[] text = (handle + driver + node).getBytes(StandardCharsets.UTF_8);
        return "csi-" + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text));
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException("every JVM has SHA-256", e);
      }
    }
  }

  /**
   * A disk that the kubelet connects to by itself, once its node lists it as attached.
   *
   * @param plugin iSCSI's or Fibre Channel's
   * @param target the disk's address
   */
  record Direct(String plugin, String target) implements Disk {
    static final String ISCSI = "kubernetes.io/iscsi";
    static final String FIBRE_CHANNEL = "kubernetes.io/fc";

    @Override
    public String uniqueName() {
      return plugin + "/" + target;
    }
  }

  /**
   * Any disk of a FlexVolume driver. Only the driver's executable knows their names.
   *
   * @param driver such as {@code example.com/lvm}
   */
  record Flex(String driver) implements Disk {
    @Override
    public String uniqueName() {
      return plugin();
    }

    @Override
    public String plugin() {
      return "flexvolume-" + driver;
    }
  }

  /**
   * A disk of a migrated plugin that has no CSI handle.
   *
   * @param plugin the in-tree plugin
   * @param why what is wrong with its source
   */
  record Untranslatable(String plugin, String why) implements Disk {
    @Override
    public String uniqueName() {
      return plugin + "/" + why;
    }
  }
}

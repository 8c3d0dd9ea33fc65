package dev.ballast.storage.attach;

import dagger.BindsInstance;
import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Term;
import dev.ballast.api.client.Reader;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.queue.RateLimiter;
import dev.ballast.storage.disk.Disk;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.Notices;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.storage.shared.StoragePod;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.inject.Singleton;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Declares the attach and detach controller. Its keys are the names of nodes. */
public final class AttachDetach {
  /** Its name in {@code --controllers}. */
  public static final String NAME = "persistentvolume-attach-detach-controller";

  static final Flag<Boolean> NEVER_FORCE_ON_TIMEOUT =
      Flag.toggle(
          "disable-force-detach-on-timeout",
          false,
          "Never detach a mounted disk from a node that is not Ready, unless it is tainted out of"
              + " service.");
  static final Flag<String> FLEX_DIRECTORY =
      Flag.text(
          "flex-volume-plugin-dir",
          "/usr/libexec/kubernetes/kubelet-plugins/volume/exec/",
          "Where to look for FlexVolume drivers, only to warn that Ballast runs none.");
  private static final Logger LOG = LoggerFactory.getLogger(AttachDetach.class);

  @Singleton
  @Component(dependencies = Term.class)
  interface Wiring {
    NodeReconciler reconciler();

    AttachTriggers triggers();

    @Component.Factory
    interface Factory {
      Wiring create(Term term, @BindsInstance Notices<StoragePod> pods);
    }
  }

  private AttachDetach() {}

  /** The declaration. */
  public static Controller<Key> controller() {
    return Controller.keyed(NAME)
        .alias("attachdetach")
        .account("attachdetach-controller")
        .eventSource("attachdetach-controller")
        .queueName("pvcs")
        .watches(NodeVolumes.KIND)
        .watches(Attachment.KIND)
        .watches(VolumeDisk.KIND)
        .watches(BoundClaim.KIND)
        .watches(StoragePod.KIND)
        .watches(StorageKinds.CSI_DRIVER)
        .may(StorageKinds.ATTACHMENT, "create", "delete")
        .may(Kinds.NODE, "get")
        .mayOn(Kinds.NODE, "status", "patch")
        .rivalWrites(Kinds.NODE.type(), "status", "status", "volumesAttached")
        .rivalWrites(StorageKinds.ATTACHMENT.type(), "", "spec", "attacher")
        .flags(NEVER_FORCE_ON_TIMEOUT, FLEX_DIRECTORY)
        .retries(() -> RateLimiter.exponential(Duration.ofMillis(20), Duration.ofMinutes(2)))
        .runs(term -> {
          Wiring wiring =
              DaggerAttachDetach_Wiring.factory()
                  .create(term, new Notices<>(StoragePod.KIND, term));
          wiring.triggers().start();
          return wiring.reconciler();
        });
  }

  /** Logs a warning if the plugin directory holds a driver. */
  public static void warnOfFlexDrivers(Flags flags) {
    Set<String> drivers = FlexDrivers.in(flags.get(FLEX_DIRECTORY));
    if (!drivers.isEmpty()) {
      LOG.warn(
          "Ballast runs no FlexVolume driver, and {} holds {}. If one of them attaches disks, leave"
              + " {} to kube-controller-manager",
          flags.get(FLEX_DIRECTORY),
          Notice.names(drivers.stream()),
          NAME);
    }
  }

  /**
   * A line for each disk that a plugin which Ballast lacks has attached, such as a FlexVolume
   * driver.
   */
  public static List<String> unsupported(Reader reader) {
    return reader.list(NodeVolumes.KIND, "").stream()
        .filter(NodeVolumes::managed)
        .flatMap(node ->
            node.listed().keySet().stream()
                .filter(disk -> Disk.named(disk).isEmpty())
                .sorted()
                .map(disk ->
                    "Node %s has %s attached by a plugin that Ballast lacks, such as a FlexVolume driver. Move it to a CSI driver, or leave %s to kube-controller-manager"
                        .formatted(node.metadata().name(), disk, NAME)))
        .toList();
  }
}

package dev.ballast.api.object;

import com.google.protobuf.Message;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Apps;
import io.kubernetes.client.proto.V1Batch;
import io.kubernetes.client.proto.V1Coordination;
import io.kubernetes.client.proto.V1Discovery;
import io.kubernetes.client.proto.V1Policy;
import io.kubernetes.client.proto.V1Storage;
import io.kubernetes.client.proto.V2Autoscaling;
import java.util.Locale;

/** The kinds that the built-in controllers cache, so using one of them costs no further watch. */
public final class Kinds {
  /** Pods, as models: for creating them, and for projections. */
  public static final Kind<V1.Pod> WHOLE_POD = namespaced("", "v1", V1.Pod.getDefaultInstance());

  /** Pods, as lean records. */
  public static final Kind<Pod> POD =
      new Kind<>(WHOLE_POD.type(), new Form.LeanPod(), Selector.EVERYTHING);

  /** ConfigMaps. */
  public static final Kind<V1.ConfigMap> CONFIG_MAP =
      namespaced("", "v1", V1.ConfigMap.getDefaultInstance());

  /** Namespaces. */
  public static final Kind<V1.Namespace> NAMESPACE =
      Kind.model(
          new ResourceType("", "v1", "Namespace", "namespaces", false),
          V1.Namespace.getDefaultInstance());

  /** ReplicationControllers. */
  public static final Kind<V1.ReplicationController> REPLICATION_CONTROLLER =
      namespaced("", "v1", V1.ReplicationController.getDefaultInstance());

  /** Deployments. */
  public static final Kind<V1Apps.Deployment> DEPLOYMENT =
      namespaced("apps", "v1", V1Apps.Deployment.getDefaultInstance());

  /** ReplicaSets. */
  public static final Kind<V1Apps.ReplicaSet> REPLICA_SET =
      namespaced("apps", "v1", V1Apps.ReplicaSet.getDefaultInstance());

  /** StatefulSets. */
  public static final Kind<V1Apps.StatefulSet> STATEFUL_SET =
      namespaced("apps", "v1", V1Apps.StatefulSet.getDefaultInstance());

  /** PodDisruptionBudgets. */
  public static final Kind<V1Policy.PodDisruptionBudget> BUDGET =
      namespaced("policy", "v1", V1Policy.PodDisruptionBudget.getDefaultInstance());

  /** HorizontalPodAutoscalers. */
  public static final Kind<V2Autoscaling.HorizontalPodAutoscaler> AUTOSCALER =
      namespaced("autoscaling", "v2", V2Autoscaling.HorizontalPodAutoscaler.getDefaultInstance());

  /** Services. */
  public static final Kind<V1.Service> SERVICE =
      namespaced("", "v1", V1.Service.getDefaultInstance());

  /** ServiceAccounts. */
  public static final Kind<V1.ServiceAccount> SERVICE_ACCOUNT =
      namespaced("", "v1", V1.ServiceAccount.getDefaultInstance());

  /** Secrets. Narrow them with {@link Kind#where} before caching them. */
  public static final Kind<V1.Secret> SECRET = namespaced("", "v1", V1.Secret.getDefaultInstance());

  /** Events. */
  public static final Kind<V1.Event> EVENT = namespaced("", "v1", V1.Event.getDefaultInstance());

  /** PersistentVolumeClaims. */
  public static final Kind<V1.PersistentVolumeClaim> CLAIM =
      namespaced("", "v1", V1.PersistentVolumeClaim.getDefaultInstance());

  /** Leases. */
  public static final Kind<V1Coordination.Lease> LEASE =
      namespaced("coordination.k8s.io", "v1", V1Coordination.Lease.getDefaultInstance());

  /** Jobs. */
  public static final Kind<V1Batch.Job> JOB =
      namespaced("batch", "v1", V1Batch.Job.getDefaultInstance());

  /** CronJobs. */
  public static final Kind<V1Batch.CronJob> CRON_JOB =
      namespaced("batch", "v1", V1Batch.CronJob.getDefaultInstance());

  /** DaemonSets. */
  public static final Kind<V1Apps.DaemonSet> DAEMON_SET =
      namespaced("apps", "v1", V1Apps.DaemonSet.getDefaultInstance());

  /** ControllerRevisions. */
  public static final Kind<V1Apps.ControllerRevision> CONTROLLER_REVISION =
      namespaced("apps", "v1", V1Apps.ControllerRevision.getDefaultInstance());

  /** EndpointSlices. */
  public static final Kind<V1Discovery.EndpointSlice> ENDPOINT_SLICE =
      namespaced("discovery.k8s.io", "v1", V1Discovery.EndpointSlice.getDefaultInstance());

  /** Nodes. They are large, so cache a projection. */
  public static final Kind<V1.Node> NODE =
      Kind.model(new ResourceType("", "v1", "Node", "nodes", false), V1.Node.getDefaultInstance());

  /** PersistentVolumes. */
  public static final Kind<V1.PersistentVolume> VOLUME =
      Kind.model(
          new ResourceType("", "v1", "PersistentVolume", "persistentvolumes", false),
          V1.PersistentVolume.getDefaultInstance());

  /** StorageClasses. */
  public static final Kind<V1Storage.StorageClass> STORAGE_CLASS =
      Kind.model(
          new ResourceType("storage.k8s.io", "v1", "StorageClass", "storageclasses", false),
          V1Storage.StorageClass.getDefaultInstance());

  private Kinds() {}

  private static <M extends Message> Kind<M> namespaced(String group, String version, M prototype) {
    String kind = prototype.getClass().getSimpleName();
    String plural = kind.toLowerCase(Locale.ROOT) + "s";
    return Kind.model(new ResourceType(group, version, kind, plural, true), prototype);
  }
}

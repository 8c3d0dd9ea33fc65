package dev.ballast.deploymentconfig.model;

/** Labels and annotations. They are stored in clusters, so none may change its meaning. */
public final class Names {
  public static final String CONFIG = "openshift.io/deployment-config.name";
  public static final String VERSION = "openshift.io/deployment-config.latest-version";
  public static final String ENCODED_CONFIG = "openshift.io/encoded-deployment-config";
  static final String REVISION = "openshift.io/deployment.name";
  public static final String PHASE = "openshift.io/deployment.phase";
  public static final String REASON = "openshift.io/deployment.status-reason";
  public static final String CANCELLED = "openshift.io/deployment.cancelled";
  static final String REPLICAS = "openshift.io/deployment.replicas";
  public static final String DESIRED = "kubectl.kubernetes.io/desired-replicas";
  public static final String HOOK_FOR = "openshift.io/deployer-pod-for.name";
  static final String HOOK_TYPE = "openshift.io/deployer-pod.type";
  public static final String POD_CONFIG = "deploymentconfig";
  public static final String POD_REVISION = "deployment";

  // What a deployer pod keeps in its memory.
  public static final String STARTED = "ballast.dev/rollout-started";
  public static final String STAGE = "ballast.dev/rollout-stage";
  public static final String PROGRESSED = "ballast.dev/rollout-progressed";
  public static final String HOOK_POD = "ballast.dev/rollout-hook-uid";
  public static final String FAILURE = "ballast.dev/rollout-failure";

  public static final String MIGRATING = "ballast.dev/migrating";
  public static final String MIGRATING_REVISION = "ballast.dev/migrating-revision";

  public static final String MIGRATING_IMAGES = "ballast.dev/migrating-images";

  private Names() {}
}

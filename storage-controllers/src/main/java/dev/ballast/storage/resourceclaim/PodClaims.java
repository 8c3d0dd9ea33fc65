package dev.ballast.storage.resourceclaim;

import dev.ballast.api.Flags;
import dev.ballast.api.Metrics;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.storage.shared.Attempts;
import dev.ballast.storage.shared.Notice;
import dev.ballast.storage.shared.Notices;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.storage.shared.StoragePod;
import io.kubernetes.client.proto.V1Resource.ResourceClaim;
import io.kubernetes.client.proto.V1Resource.ResourceClaimTemplate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Inject;

/** Makes a pod's device claims from their templates, and records them for the scheduler. */
final class PodClaims implements Reconciler<Key> {
  private static final String FAILED = "FailedResourceClaimCreation";

  private final Cache<StoragePod> pods;
  private final Cache<ResourceClaim> claims;
  private final Cache<ResourceClaimTemplate> templates;
  private final Writer writer;
  private final Notices<StoragePod> notices;
  private final Metrics.Counter creates;
  private final boolean adminAccess;

  @Inject
  PodClaims(
      Caches caches, Writer writer, Notices<StoragePod> notices, Metrics metrics, Flags flags) {
    this.pods = caches.of(StoragePod.KIND);
    this.claims = caches.of(StorageKinds.RESOURCE_CLAIM);
    this.templates = caches.of(StorageKinds.RESOURCE_CLAIM_TEMPLATE);
    this.writer = writer;
    this.notices = notices;
    this.adminAccess = DeviceClaims.ADMIN_ACCESS.isOn(flags);
    this.creates =
        metrics.counter(
            "resourceclaim_controller_creates_total",
            "Attempts to create a ResourceClaim.",
            List.of("status", "admin_access"));
  }

  @Override
  public Result reconcile(Key key) {
    return pods.get(key)
        .filter(pod -> !pod.metadata().isDeleting() && !pod.finished())
        .map(this::provide)
        .orElse(Result.done());
  }

  private Result provide(StoragePod pod) {
    List<ResourceClaim> owned = claims.ownedBy(pod.metadata());
    List<StoragePod.Device> templated =
        pod.devices().stream().filter(device -> !device.template().isEmpty()).toList();
    Map<String, String> recorded = new HashMap<>();
    templated.forEach(device ->
        Optional.ofNullable(device.claim())
            .ifPresent(claim -> recorded.put(device.entry(), claim)));
    Map<String, String> names = new ConcurrentHashMap<>(recorded);
    Result result =
        Attempts.each(
            templated.stream().filter(device -> !"".equals(device.claim())).toList(),
            device -> {
              Optional<String> existing = GeneratedClaims.existing(device, owned);
              existing.ifPresent(name -> names.put(device.entry(), name));
              return existing.isPresent() ? Result.done() : create(pod, device, names);
            });
    return names.equals(recorded)
        ? result
        : result.or(notices.attempt(pod, FAILED, () -> record(pod, names)));
  }

  private Result create(StoragePod pod, StoragePod.Device device, Map<String, String> names) {
    Optional<ResourceClaim> claim =
        templates
            .get(pod.keyOf(device.template()))
            .map(template -> GeneratedClaims.of(template, pod.metadata(), device.entry()));
    if (claim.isEmpty()) {
      return refuse(pod, device, "does not exist");
    }
    boolean admin = GeneratedClaims.asksForAdminAccess(claim.get().getSpec());
    if (admin && !adminAccess) {
      return refuse(
          pod, device, "asks for admin access, and the feature gate DRAAdminAccess is off");
    }
    return notices.attempt(
        pod,
        FAILED,
        () -> {
          String status = "failure";
          try {
            names.put(
                device.entry(),
                writer
                    .create(StorageKinds.RESOURCE_CLAIM, claim.get(), device.entry())
                    .getMetadata()
                    .getName());
            status = "success";
          } finally {
            creates.add(1, status, String.valueOf(admin));
          }
        });
  }

  private Result refuse(StoragePod pod, StoragePod.Device device, String why) {
    return notices.tell(
        pod,
        Notice.warning(
            FAILED,
            "PodResourceClaim %s: ResourceClaimTemplate \"%s\" %s"
                .formatted(device.entry(), device.template(), why)));
  }

  /** An apply removes the entries that it leaves out, so it always has them all. */
  private void record(StoragePod pod, Map<String, String> names) {
    List<Json> statuses =
        new TreeMap<>(names)
            .entrySet().stream()
                .map(it ->
                    Json.EMPTY
                        .with("name", it.getKey())
                        .with("resourceClaimName", it.getValue().isEmpty() ? null : it.getValue()))
                .toList();
    var body =
        Map.of(
            "metadata",
            Map.of("uid", pod.metadata().uid()),
            "status",
            Map.of("resourceClaimStatuses", statuses));
    writer
        .as("ResourceClaimController")
        .patch(StoragePod.KIND, pod.metadata().key(), Patch.apply(body).on("status"));
  }
}

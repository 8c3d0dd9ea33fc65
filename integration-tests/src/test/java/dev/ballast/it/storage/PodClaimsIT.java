package dev.ballast.it.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.it.NeedsKubernetes134;
import dev.ballast.storage.shared.StorageKinds;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Resource.ResourceClaim;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PodClaimsIT {
  private static final Kind<ResourceClaim> DEVICE_CLAIM = StorageKinds.RESOURCE_CLAIM;
  private static final Map<String, ?> GPU =
      Map.of(
          "devices",
          Map.of(
              "requests",
              List.of(Map.of("name", "gpu", "exactly", Map.of("deviceClassName", "gpu")))));

  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final Disks disks = new Disks(cluster);

  @Test
  void anEphemeralClaimIsMadeAgainAndANamesakeIsNeverAdopted() {
    disks.run("ephemeral-volume", "pvc-protection");
    disks.add(disks.claim("job-taken"));
    disks.removeAfterwards(Kinds.CLAIM.type(), "job-scratch");
    var template =
        Map.of(
            "volumeClaimTemplate",
            Map.of(
                "metadata",
                Map.of("labels", Map.of("tier", "tmp")),
                "spec",
                disks.claim("any").json().at("spec")));
    Json pod =
        cluster.create(
            Disks.pod("job", null)
                .with(
                    "spec.volumes",
                    Stream.of("taken", "scratch")
                        .map(it -> Map.of("name", it, "ephemeral", template))
                        .toList()));

    Metadata first = Kinds.CLAIM.metadata(cluster.await(Kinds.CLAIM, "job-scratch", _ -> true));
    assertThat(first.labels()).containsEntry("tier", "tmp");
    assertThat(first.owners())
        .containsExactly(Owner.controller(Kinds.POD.type(), Metadata.of(pod)));
    disks.awaitEvent("job", "FailedBinding", "job-taken");
    assertThat(cluster.get(Kinds.CLAIM, "job-taken").getMetadata().getOwnerReferencesList())
        .isEmpty();

    cluster.delete(Kinds.CLAIM, "job-scratch");
    cluster.await(
        Kinds.CLAIM, "job-scratch", claim -> !claim.getMetadata().getUid().equals(first.uid()));
  }

  @Test
  @NeedsKubernetes134
  void eachEntryGetsOneClaimThroughALostReplyAndAllStayRecorded() {
    var entries =
        Stream.of("one", "two", "unneeded")
            .map(it -> Map.of("name", it, "resourceClaimTemplateName", "gpu"))
            .toList();
    cluster.create(Disks.pod("job", null).with("spec.resourceClaims", entries));
    cluster.set(
        Kinds.POD, "job", "status.resourceClaimStatuses", List.of(Map.of("name", "unneeded")));
    disks.run("resourceclaim-controller");
    disks.awaitEvent("job", "FailedResourceClaimCreation", "\"gpu\" does not exist");
    cluster.network().loseReply(Fault.first(2, request -> request.is("create", "resourceclaims")));
    disks.add(
        Manifest.of(StorageKinds.RESOURCE_CLAIM_TEMPLATE.type(), "gpu")
            .with("spec.spec", GPU)
            .with("spec.metadata.annotations.team", "ml"));

    Map<String, String> first = awaitRecorded(names -> names.size() == 3);
    cluster.delete(DEVICE_CLAIM, first.get("one"));
    Map<String, String> second = awaitRecorded(names -> !first.get("one").equals(names.get("one")));

    assertThat(second).containsEntry("two", first.get("two")).containsEntry("unneeded", "");
    assertThat(cluster.list(DEVICE_CLAIM))
        .hasSize(2)
        .extracting(ResourceClaim::getMetadata)
        .allSatisfy(meta ->
            assertThat(second)
                .containsEntry(
                    meta.getAnnotationsOrThrow("resource.kubernetes.io/pod-claim-name"),
                    meta.getName()))
        .allMatch(meta -> meta.containsAnnotations("team"));
    cluster.set(Kinds.POD, "job", "status.phase", "Succeeded");
    await().until(() -> cluster.list(DEVICE_CLAIM).isEmpty());
  }

  private Map<String, String> awaitRecorded(Predicate<Map<String, String>> test) {
    return await()
        .until(
            () ->
                cluster
                    .get(Kinds.WHOLE_POD, "job")
                    .getStatus()
                    .getResourceClaimStatusesList()
                    .stream()
                    .collect(
                        Collectors.toMap(
                            V1.PodResourceClaimStatus::getName,
                            V1.PodResourceClaimStatus::getResourceClaimName)),
            test);
  }

  @Test
  @NeedsKubernetes134
  void aSharedClaimIsReservedForItsLivingPodsAndFreedAfterTheLast() {
    disks.run("resourceclaim-controller");
    disks.add(
        Manifest.of(DEVICE_CLAIM.type(), "gpu")
            .with("spec", GPU)
            .with("metadata.finalizers", List.of("resource.kubernetes.io/delete-protection")));
    cluster.set(
        DEVICE_CLAIM,
        "gpu",
        "status.allocation.devices.results",
        List.of(
            Map.of("request", "gpu", "driver", "gpu.example.com", "pool", "a", "device", "gpu-0")));
    Manifest user =
        Disks.pod("first", "elsewhere")
            .with(
                "spec.resourceClaims", List.of(Map.of("name", "card", "resourceClaimName", "gpu")));
    Metadata first = Metadata.of(cluster.create(user));
    awaitReservedFor("first");

    cluster.network().stallWatches("pods");
    Metadata unseen = Metadata.of(cluster.create(user.with("metadata.name", "unseen")));
    cluster.set(
        DEVICE_CLAIM,
        "gpu",
        "status.reservedFor",
        Stream.of(first, unseen)
            .map(it -> Map.of("resource", "pods", "name", it.name(), "uid", it.uid()))
            .toList());
    await()
        .until(() ->
            cluster.network().requests().stream().filter(it -> it.is("get", "pods")).count() >= 2);
    cluster.network().forget();
    cluster.network().dropWatches("pods");
    cluster.set(Kinds.POD, "first", "status.phase", "Succeeded");
    awaitReservedFor("unseen");
    cluster.delete(Kinds.POD, "unseen");

    assertThat(
            cluster
                .await(DEVICE_CLAIM, "gpu", claim -> claim.getMetadata().getFinalizersCount() == 0)
                .getStatus()
                .hasAllocation())
        .isFalse();
    assertThat(cluster.network().writes())
        .extracting(Request::resource)
        .containsExactly("resourceclaims/status", "resourceclaims/status", "resourceclaims");
  }

  private void awaitReservedFor(String pod) {
    cluster.await(
        DEVICE_CLAIM,
        "gpu",
        claim ->
            claim.getStatus().getReservedForList().stream()
                .map(it -> it.getName())
                .toList()
                .equals(List.of(pod)));
  }
}

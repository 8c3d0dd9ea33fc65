package dev.ballast.it.housekeeping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Deletion.Propagation;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.cluster.JsonApi;
import dev.ballast.cluster.LoopbackServer;
import dev.ballast.housekeeping.HousekeepingModule;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GarbageCollectionIT {
  private static final Kind<Metadata> MAPS = Kind.metadataOnly(Kinds.CONFIG_MAP.type());
  private static final Kind<Metadata> PODS = Kind.metadataOnly(Kinds.POD.type());
  private static final Kind<Json> DEFINITIONS =
      Kind.json(
          new ResourceType(
              "apiextensions.k8s.io",
              "v1",
              "CustomResourceDefinition",
              "customresourcedefinitions",
              false));

  private static final String DEFINITIONS_PATH =
      "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/";

  @RegisterExtension final TestCluster cluster = new TestCluster();

  @Test
  void eachPolicyTreatsDependentsAsItSaysWithOneWatchForEachKind() {
    cluster.run(new HousekeepingModule());
    Owner background = map("background");
    Owner foreground = map("foreground");
    Owner orphan = map("orphan");
    Owner living = map("living");
    pod("collected", map("middle", background));
    pod("shared", background, living);
    pod("orphaned", orphan);
    pod("held", map("between", foreground));
    cluster.set(PODS, "held", "metadata.finalizers", List.of("example.com/hold"));

    delete("background", Propagation.BACKGROUND);
    delete("foreground", Propagation.FOREGROUND);
    delete("orphan", Propagation.ORPHAN);

    awaitGone(PODS, "collected");
    awaitGone(MAPS, "orphan");
    cluster.await(PODS, "shared", pod -> pod.owners().equals(List.of(living)));
    cluster.await(PODS, "held", Metadata::isDeleting);
    assertThat(cluster.get(MAPS, "foreground").finalizers()).containsExactly("foregroundDeletion");
    cluster.set(PODS, "held", "metadata.finalizers", null);
    awaitGone(MAPS, "foreground");
    assertThat(cluster.list(PODS)).extracting(Metadata::name).containsExactly("orphaned", "shared");
    assertThat(cluster.get(PODS, "orphaned").owners()).isEmpty();
    assertThat(cluster.network().requests()).noneMatch(request -> request.code() == 403);
    assertThat(cluster.network().requests())
        .filteredOn(
            request -> request.verb().equals("list") && !request.account().contains("garbage"))
        .extracting(request -> request.resource())
        .containsOnlyOnce("pods", "serviceaccounts", "nodes");
  }

  @Test
  void orphaningReachesADependentThatAStalledWatchHides() {
    Owner owner = map("owner");
    startCollector();
    pod(
        "sentinel",
        new Owner("v1", "ConfigMap", "owner", UUID.randomUUID().toString(), false, true));
    awaitGone(PODS, "sentinel");
    cluster.network().stallWatches("pods");
    pod("hidden", owner);

    delete("owner", Propagation.ORPHAN);

    awaitGone(MAPS, "owner");
    assertThat(cluster.get(PODS, "hidden").owners()).isEmpty();
  }

  @Test
  void customKindsAreFollowedAsTheyComeAndGo() {
    startCollector();
    ResourceType widgets = define();
    Owner parent = map("parent");
    map("grandchild", create(Manifest.of(widgets, "child"), parent));
    map("tied", create(Manifest.of(widgets, "last")));

    delete("parent", Propagation.BACKGROUND);
    awaitGone(MAPS, "grandchild");
    assertThat(cluster.find(MAPS, "tied")).isPresent();

    cluster.delete(DEFINITIONS, widgets.toString());
    awaitGone(MAPS, "tied");
  }

  @Test
  void aBrokenConversionWebhookHoldsOnlyItsOwnDependentsAndIsNamed() {
    ResourceType widgets = define();
    String uid = create(Manifest.of(widgets, "widget")).uid();
    map("held", new Owner(widgets.group() + "/v2", "Widget", "widget", uid, false, true));
    var webhook = cluster.local().serve(exchange -> LoopbackServer.refuse(exchange, 500, "broken"));
    cluster.afterwards(webhook::close);
    var client = Map.of("url", webhook.url(), "caBundle", cluster.local().caBundle());
    var conversion =
        Map.of(
            "strategy",
            "Webhook",
            "webhook",
            Map.of("conversionReviewVersions", List.of("v1"), "clientConfig", client));
    cluster.set(
        DEFINITIONS,
        widgets.toString(),
        "spec",
        Map.of(
            "conversion",
            conversion,
            "versions",
            List.of(version("v1", false), version("v2", true))));
    JsonApi api = cluster.local().api();
    cluster.afterwards(
        () -> api.patch(DEFINITIONS_PATH + widgets, "{\"spec\": {\"conversion\": null}}"));
    var converted = Kind.json(new ResourceType(widgets.group(), "v2", "Widget", "widgets", true));
    await()
        .untilAsserted(() ->
            assertThatThrownBy(() -> cluster.find(converted, "widget"))
                .hasMessageContaining("conversion webhook"));
    map("free", map("owner"));
    map("orphan", map("parent"));
    startCollector();

    delete("owner", Propagation.FOREGROUND);

    delete("parent", Propagation.ORPHAN);
    awaitGone(MAPS, "owner");
    awaitGone(MAPS, "parent");
    assertThat(cluster.find(MAPS, "free")).isEmpty();
    assertThat(cluster.get(MAPS, "orphan").owners()).isEmpty();
    await()
        .untilAsserted(() ->
            assertThat(cluster.events("held").toString())
                .contains("OwnerUnknown", "conversion webhook"));
    assertThat(cluster.get(MAPS, "held").isDeleting()).isFalse();
  }

  @Test
  void anOwnerInAnotherNamespaceIsGoneButOneOfAnUnknownKindOrVersionIsNot() {
    Owner elsewhere = create(Manifest.of(MAPS.type(), "owner").in(cluster.newNamespace()));
    map("crossing", elsewhere);
    map("retired", new Owner("apps/v1beta1", "StatefulSet", "db", "gone", false, false));
    map(
        "unknown",
        new Owner("nowhere.example.com/v1", "Thing", "thing", elsewhere.uid(), false, false));
    startCollector();

    awaitGone(MAPS, "crossing");
    await()
        .untilAsserted(() ->
            assertThat(cluster.events("crossing").toString()).contains("OwnerRefInvalidNamespace"));
    await()
        .untilAsserted(() ->
            assertThat(cluster.events("unknown").toString()).contains("nowhere.example.com/v1"));
    await()
        .untilAsserted(
            () -> assertThat(cluster.events("retired").toString()).contains("apps/v1beta1"));
    assertThat(cluster.list(MAPS)).extracting(Metadata::name).contains("unknown", "retired");
  }

  private void startCollector() {
    cluster.controllers(new HousekeepingModule()).only("garbagecollector").start();
  }

  private ResourceType define() {
    var widgets =
        new ResourceType(cluster.namespace() + ".example.com", "v1", "Widget", "widgets", true);
    cluster.create(
        Manifest.of(DEFINITIONS.type(), widgets.toString())
            .with("spec.group", widgets.group())
            .with("spec.scope", "Namespaced")
            .with("spec.names", Map.of("kind", "Widget", "plural", "widgets"))
            .with("spec.versions", List.of(version("v1", true))));
    JsonApi api = cluster.local().api();
    cluster.afterwards(() -> api.delete(DEFINITIONS_PATH + widgets));
    await()
        .ignoreException(ApiException.class)
        .until(() -> cluster.list(Kind.json(widgets)).isEmpty());
    return widgets;
  }

  private static Map<String, Object> version(String name, boolean current) {
    return Map.of(
        "name",
        name,
        "served",
        current,
        "storage",
        current,
        "schema",
        Map.of("openAPIV3Schema", Map.of("type", "object")));
  }

  private Owner map(String name, Owner... owners) {
    return create(Manifest.of(MAPS.type(), name), owners);
  }

  private void pod(String name, Owner... owners) {
    create(Manifest.pod(name, "app"), owners);
  }

  private Owner create(Manifest manifest, Owner... owners) {
    Metadata made =
        Metadata.of(cluster.create(manifest.with("metadata.ownerReferences", List.of(owners))));
    return new Owner(
        manifest.type().apiVersion(), manifest.type().kind(), made.name(), made.uid(), false, true);
  }

  private void delete(String map, Propagation propagation) {
    cluster.writer().delete(MAPS.type(), cluster.get(MAPS, map), Deletion.of(propagation));
  }

  private void awaitGone(Kind<Metadata> kind, String name) {
    await().untilAsserted(() -> assertThat(cluster.find(kind, name)).isEmpty());
  }
}

package dev.ballast.it.runtime;

import static dev.ballast.api.object.Kinds.CONFIG_MAP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.Controller;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.runtime.write.TermEndedException;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.Request;
import dev.ballast.testkit.TestCluster;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.Meta.PartialObjectMetadata;
import io.kubernetes.client.proto.V1.ConfigMap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WritesIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();

  private final Probe probe = new Probe(CONFIG_MAP);

  private ConfigMap create() {
    var metadata =
        ObjectMeta.newBuilder().setNamespace(cluster.namespace()).setGenerateName("web-");
    return probe
        .term()
        .writer()
        .create(CONFIG_MAP, ConfigMap.newBuilder().setMetadata(metadata).build());
  }

  private ApiException failedCreate() {
    return catchThrowableOfType(ApiException.class, this::create);
  }

  @Test
  void aCreateWhoseReplyIsLostMakesOneObject() {
    cluster.run(probe);
    cluster.network().loseReply(Fault.first(1, it -> it.is("create", "configmaps")));
    ConfigMap created = create();
    assertThat(cluster.list(CONFIG_MAP)).containsExactly(created);
    assertThat(created.getMetadata().getGenerateName()).isEqualTo("web-");
  }

  @Test
  void aNameInDoubtOutlastsRefusalsAndFailingListsUntilTheServerOwnsUpToIt() {
    cluster.run(probe);
    Fault lost = cluster.network().loseReply(it -> it.is("create", "configmaps"));
    assertThat(failedCreate()).matches(ApiException::isTransient);
    lost.end();
    Fault denied = cluster.network().refuse(403, it -> it.is("create", "configmaps"));
    assertThat(failedCreate().code()).isEqualTo(403);
    denied.end();
    Fault lists = cluster.network().refuse(500, it -> it.is("list", "configmaps"));
    assertThat(failedCreate()).matches(ApiException::isTransient);
    lists.end();

    assertThat(failedCreate()).matches(ApiException::isConflict);
    assertThat(probe.term().caches().of(CONFIG_MAP).all())
        .hasSize(1)
        .isEqualTo(cluster.list(CONFIG_MAP));
    create();
    assertThat(cluster.list(CONFIG_MAP)).hasSize(2);
  }

  @Test
  void fieldsThatTheModelDoesNotKnowSurviveAnUpdate() {
    // To this model, which has only metadata, a ConfigMap's data is a newer server's field.
    var older = Kind.model(CONFIG_MAP.type(), PartialObjectMetadata.getDefaultInstance());
    cluster.create(Manifest.of(CONFIG_MAP.type(), "a").with("data.newer", "kept"));
    var olderProbe = new Probe(older);
    cluster.run(olderProbe);
    var cached = olderProbe.term().caches().of(older).get(cluster.key("a")).orElseThrow();
    olderProbe
        .term()
        .writer()
        .update(
            older,
            cached.toBuilder()
                .setMetadata(cached.getMetadata().toBuilder().putLabels("seen", "yes"))
                .build());
    ConfigMap stored = cluster.get(CONFIG_MAP, "a");
    assertThat(stored.getMetadata().getLabelsMap()).containsKey("seen");
    assertThat(stored.getDataMap()).containsEntry("newer", "kept");
    assertThat(stored.getMetadata().getManagedFieldsList())
        .extracting(it -> it.getManager())
        .contains("test", "ballast");
  }

  @Test
  void aNameStaysTextInTheUrl() {
    cluster.create(Manifest.of(CONFIG_MAP.type(), "a"));
    assertThat(cluster.find(CONFIG_MAP, "a?x=1")).isEmpty();
    assertThatThrownBy(() -> cluster.find(CONFIG_MAP, ".."))
        .hasMessageContaining("'..' is not a name");
  }

  @Test
  void aWriterOutlivingItsTermWritesNothing() {
    cluster.run(probe).stop();
    assertThatThrownBy(this::create).isInstanceOf(TermEndedException.class);
    assertThat(cluster.list(CONFIG_MAP)).isEmpty();
  }

  @Test
  void aRepeatedEventRaisesItsCount() {
    cluster.run(probe);
    ConfigMap subject = create();
    for (int count : List.of(1, 2)) {
      probe.term().events().warning(CONFIG_MAP, subject, "Odd", "it is odd");
      await()
          .until(() ->
              cluster
                  .kubectl("get", "events", "-o", "jsonpath={.items[*].count}")
                  .equals("" + count));
    }
    assertThat(cluster.events(subject.getMetadata().getName())).containsExactly("Odd: it is odd");
  }

  @Test
  void aNameInDoubtIsSpentOnlyOnItsOwnSlot() {
    cluster.run(probe);
    var metadata =
        ObjectMeta.newBuilder().setNamespace(cluster.namespace()).setGenerateName("agent-");
    Function<String, ConfigMap> createFor =
        node ->
            probe
                .term()
                .writer()
                .create(
                    CONFIG_MAP,
                    ConfigMap.newBuilder().setMetadata(metadata).putData("node", node).build(),
                    node);
    Fault lost = cluster.network().loseReply(it -> it.is("create", "configmaps"));
    assertThatThrownBy(() -> createFor.apply("a")).isInstanceOf(ApiException.class);
    lost.end();

    assertThat(createFor.apply("b").getDataMap()).containsValue("b");
    assertThatThrownBy(() -> createFor.apply("a")).hasMessageContaining("exists already");

    assertThat(cluster.list(CONFIG_MAP))
        .map(it -> it.getDataOrThrow("node"))
        .containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void aJsonPatchChangesNothingIfItsTestFails() {
    cluster.create(Manifest.of(CONFIG_MAP.type(), "a").with("data.n", "1"));
    cluster.run(probe);
    var operations =
        List.of(
            Map.of("op", "test", "path", "/data/n", "value", "1"),
            Map.of("op", "replace", "path", "/data/n", "value", "2"));
    Supplier<ConfigMap> patch =
        () -> probe.term().writer().jsonPatch(CONFIG_MAP, cluster.key("a"), "", operations);

    ConfigMap patched = patch.get();

    assertThat(probe.term().caches().of(CONFIG_MAP).all()).containsExactly(patched);
    assertThat(catchThrowableOfType(ApiException.class, patch::get).code()).isEqualTo(422);
  }

  @Test
  void aDeleteCanSetTheGracePeriod() {
    cluster.create(
        Manifest.pod("a", "web")
            .with("metadata.finalizers", List.of("example.com/hold"))
            .with("spec.nodeName", "elsewhere"));

    cluster
        .writer()
        .delete(
            Kinds.POD.type(),
            cluster.get(Kinds.POD, "a").metadata(),
            Deletion.BACKGROUND,
            Duration.ofSeconds(77));

    assertThat(cluster.get(Kinds.WHOLE_POD, "a").getMetadata().getDeletionGracePeriodSeconds())
        .isEqualTo(77);
    cluster.set(Kinds.POD, "a", "metadata.finalizers", null);
  }

  @Test
  void theManagerItselfCanPostToASubresourceWhoseReplyEntersNoCache() {
    cluster.create(Manifest.of(Kinds.SERVICE_ACCOUNT.type(), "app"));
    var manager = new Probe(Kinds.SERVICE_ACCOUNT).declaring(Controller.Builder::asManager);
    cluster.run(manager);
    var before = manager.term().caches().of(Kinds.SERVICE_ACCOUNT).all();

    Json reply =
        manager
            .term()
            .writer()
            .createOn(
                Kinds.SERVICE_ACCOUNT.type(),
                cluster.key("app"),
                "token",
                Json.of(Map.of("spec", Map.of())));

    assertThat(reply.at("status", "token").text()).isNotEmpty();
    assertThat(manager.term().caches().of(Kinds.SERVICE_ACCOUNT).all())
        .containsExactlyInAnyOrderElementsOf(before);
    assertThat(cluster.network().writes()).map(Request::account).containsExactly("");
  }

  @Test
  void aControllerCanConfirmAsTheManagerWhatItsOwnAccountMayNotRead() {
    cluster.run(probe);

    assertThatThrownBy(() -> probe.term().reader().list(Kinds.LEASE, cluster.namespace()))
        .hasMessageContaining("forbidden");
    assertThat(probe.term().reader().asManager().list(Kinds.LEASE, cluster.namespace())).isEmpty();
  }
}

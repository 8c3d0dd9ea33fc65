package dev.ballast.testkit;

import dev.ballast.api.ControllerModule;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.cluster.ClusterException;
import dev.ballast.cluster.LocalCluster;
import dev.ballast.cluster.PodLedger;
import dev.ballast.cluster.Programs;
import dev.ballast.cluster.Readings;
import dev.ballast.cluster.SimulatedNodes;
import dev.ballast.cluster.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives each test a namespace of its own on a real API server, with simulated nodes.
 *
 * {@snippet :
 * @RegisterExtension final TestCluster cluster = new TestCluster();
 *
 * @Test
 * void aReplicaSetGetsItsPods() {
 *   cluster.run(new ReplicaSetModule());
 *   cluster.create(Manifest.replicaSet("web", 3));
 *   cluster.await(Kinds.REPLICA_SET, "web", set -> set.getStatus().getReadyReplicas() == 3);
 *   assertEquals(3, cluster.pods().created());
 * }
 * }
 *
 * <p>All tests of a run share one cluster, which the first starts. If {@code BALLAST_TEST_CLUSTER}
 * names the folder of a running local cluster, they use that one. Objects are named within the
 * test's first namespace, and are read and written as an administrator.
 */
public final class TestCluster implements BeforeEachCallback, AfterEachCallback {
  /** How long anything is waited for. It is generous, because only a failing test spends it. */
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("ballast.patience", 60));

  private @Nullable Sandbox sandbox;

  /** Register it on an instance field, with {@code @RegisterExtension}. */
  public TestCluster() {}

  TestCluster(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  /** Runs {@code body} outside JUnit, on a cluster that lasts as long as it does. */
  public static <R> R standalone(Function<TestCluster, R> body) {
    var cluster = new TestCluster();
    try (var shared = new SharedCluster();
        var own = new Sandbox(shared)) {
      cluster.sandbox = own;
      own.newNamespace();
      return body.apply(cluster);
    }
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    var store = context.getRoot().getStore(ExtensionContext.Namespace.create(TestCluster.class));
    sandbox =
        new Sandbox(store.getOrComputeIfAbsent("", _ -> new SharedCluster(), SharedCluster.class));
    sandbox.newNamespace();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (sandbox != null) {
      sandbox.close();
    }
  }

  /** The test's first namespace. Its name is unique, so it suits cluster-wide objects too. */
  public String namespace() {
    return sandbox().name;
  }

  /** Adds a namespace. Controllers watch those that exist when they start. */
  public String newNamespace() {
    return sandbox().newNamespace();
  }

  /** Starts all controllers of these modules. */
  public Controllers run(ControllerModule... modules) {
    return controllers(modules).start();
  }

  /** The controllers of these modules, to set up and then start. They end with the test. */
  public Controllers controllers(ControllerModule... modules) {
    Sandbox own = sandbox();
    var controllers =
        new Controllers(
            own.cluster,
            own.network,
            own.clock,
            () -> List.copyOf(own.namespaces),
            List.of(modules));
    own.afterwards(controllers::close);
    return controllers;
  }

  /**
   * Begins a {@link Sweep}. {@code setUp} is called for each run, with that run's own share of the
   * cluster. It may create objects, and returns the controllers without starting them.
   */
  public Sweep sweep(Function<TestCluster, Controllers> setUp) {
    return new Sweep(sandbox().cluster, setUp);
  }

  /** Installs a module's CRDs and roles, as starting its controllers would. */
  public void install(ControllerModule module) {
    module.controllers().forEach(new Roles(local().api())::grant);
    sandbox().cluster.install(module);
  }

  /** Reads any object. */
  public Reader reader() {
    return sandbox().cluster.admin.reader();
  }

  /** Writes any object, with the field manager {@code test}. */
  public Writer writer() {
    return sandbox().cluster.admin.writer().as("test");
  }

  /** The key of an object in the test's first namespace. */
  public Key key(String name) {
    return new Key(namespace(), name);
  }

  private Key key(Kind<?> kind, String name) {
    return kind.type().namespaced() ? key(name) : Key.of(name);
  }

  /** Creates an object, and returns the server's copy. */
  public Json create(Manifest manifest) {
    boolean placed =
        !manifest.type().namespaced() || manifest.json().at("metadata", "namespace").exists();
    Manifest object = placed ? manifest : manifest.in(namespace());
    Json created = writer().create(Kind.json(manifest.type()), object.json());
    sandbox().footprint.created(manifest.type(), Metadata.of(created).key());
    return created;
  }

  /** Applies YAML or JSON with {@code kubectl apply}. */
  public void apply(String manifests) {
    Path kubectl = Programs.find("kubectl");
    shell(kubectl, manifests, "--namespace=" + namespace(), "apply", "--filename=-").output();
  }

  /** An object, if it exists. */
  public <T> Optional<T> find(Kind<T> kind, String name) {
    return reader().get(kind, key(kind, name));
  }

  /** An object that must exist. */
  public <T> T get(Kind<T> kind, String name) {
    return find(kind, name)
        .orElseThrow(() -> new AssertionError("there is no " + kind.type().kind() + " " + name));
  }

  /** The objects of a kind. */
  public <T> List<T> list(Kind<T> kind) {
    return reader().list(kind, kind.type().namespaced() ? namespace() : "");
  }

  /** Sets the field at a dotted path, such as {@code spec.replicas}. Null removes it. */
  public <T> T set(Kind<T> kind, String name, String path, @Nullable Object value) {
    Json body = Json.of(value);
    for (String field : List.of(path.split("\\.")).reversed()) {
      body = Json.of(Map.of(field, body));
    }
    var patch = Patch.merge(body).on(path.startsWith("status.") ? "status" : "");
    return writer().patch(kind, key(kind, name), patch);
  }

  /** Changes the image of a workload that was made from a {@link Manifest}. */
  public <T> T setImage(Kind<T> kind, String name, String image) {
    return set(kind, name, "spec.template.spec.containers", Manifest.containers(image));
  }

  /** Deletes an object, and leaves its dependents to the garbage collector if that runs. */
  public <T> void delete(Kind<T> kind, String name) {
    writer().delete(kind.type(), kind.metadata(get(kind, name)), Deletion.BACKGROUND);
  }

  /** Waits until an object exists and passes a test, and returns it. A failure shows the object. */
  public <T> T await(Kind<T> kind, String name, Predicate<? super T> test) {
    var last = new AtomicReference<Optional<T>>(Optional.empty());
    try {
      Waiting.until(
          kind.type().kind() + " " + name + " passes the test",
          PATIENCE,
          () -> last.updateAndGet(_ -> find(kind, name)).filter(test).isPresent());
    } catch (ClusterException e) {
      Optional<Json> json = find(Kind.json(kind.type()), name);
      String state =
          json.map(o -> "It is " + o.with(List.of("metadata", "managedFields"), null))
              .orElse("It does not exist");
      throw new AssertionError(e.getMessage() + ". " + state + "\nEvents: " + events(name), e);
    }
    return Objects.requireNonNull(last.get()).orElseThrow();
  }

  /** Waits until a workload's status has seen its spec, with all replicas new and available. */
  public void awaitRollout(Kind<?> kind, String name) {
    await(Kind.json(kind.type()), name, Rollouts::isComplete);
  }

  /** The events about objects of this name, each as {@code Reason: message}. */
  public List<String> events(String name) {
    return list(Kind.json(Kinds.EVENT.type())).stream()
        .filter(event -> event.at("involvedObject", "name").text().equals(name))
        .map(event -> event.at("reason").text() + ": " + event.at("message").text())
        .toList();
  }

  /** The history of the pods in the test's first namespace. */
  public PodLedger pods() {
    return pods(namespace());
  }

  /** The history of the pods in one of the test's namespaces. */
  public PodLedger pods(String namespace) {
    return Objects.requireNonNull(sandbox().ledgers.get(namespace), "not this test's namespace");
  }

  /** The nodes that run this test's pods, and no other's. */
  public SimulatedNodes nodes() {
    return sandbox().nodes;
  }

  /** The clock of this test's controllers. Move it instead of sleeping. */
  public TestClock clock() {
    return sandbox().clock;
  }

  /** The record of the controllers' requests, and the faults that can befall them. */
  public Network network() {
    return sandbox().network;
  }

  /** A webhook on creates of a resource, such as {@code pods}, with a timeout of two seconds. */
  public Webhook webhook(String resource) {
    return webhook(namespace(), "CREATE", resource, Duration.ofSeconds(2));
  }

  /** A webhook on {@code CREATE}, {@code UPDATE} or {@code DELETE}. It ends with the test. */
  public Webhook webhook(String namespace, String operation, String resource, Duration timeout) {
    var webhook = new Webhook(local(), namespace, operation, resource, timeout);
    sandbox().afterwards(webhook::close);
    return webhook;
  }

  /** What the metrics APIs report in one of the test's namespaces. The first call starts them. */
  public Readings metrics(String namespace) {
    return sandbox().cluster.metrics().in(namespace);
  }

  /** Runs kubectl in the test's first namespace, and returns its output. It must succeed. */
  public String kubectl(String... arguments) {
    return client("kubectl", arguments).output();
  }

  /** Runs {@code kubectl}, {@code oc} or {@code helm} in the test's first namespace. */
  public Outcome client(String program, String... arguments) {
    var all = Stream.concat(Stream.of("--namespace=" + namespace()), Stream.of(arguments));
    return shell(Programs.find(program), "", all.toArray(String[]::new));
  }

  /** Runs any program to its end, with {@code input} to read and the administrator's KUBECONFIG. */
  public Outcome shell(Path program, String input, String... arguments) {
    var command = new ArrayList<>(List.of(program.toString()));
    command.addAll(List.of(arguments));
    return new Shell(local()).run(command, input);
  }

  /** Undoes something when the test ends, such as starting a process. The newest goes first. */
  public void afterwards(Runnable undo) {
    sandbox().afterwards(undo);
  }

  /** The whole cluster, which other tests share. */
  public LocalCluster local() {
    return sandbox().cluster.local;
  }

  private Sandbox sandbox() {
    if (sandbox == null) {
      throw new IllegalStateException(
          "no test is running: is this field annotated with @RegisterExtension?");
    }
    return sandbox;
  }
}

package dev.ballast.it.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.ballast.api.client.Deletion;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.ResourceType;
import dev.ballast.policy.PolicyModule;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.stream.Stream;

/** What the tests of certificates, tokens, roles and quota share. */
record Fixtures(TestCluster cluster) {
  static final Kind<Json> REQUESTS =
      clusterWide("certificates.k8s.io", "CertificateSigningRequest", "certificatesigningrequests");
  static final Kind<Json> ROLES =
      clusterWide("rbac.authorization.k8s.io", "ClusterRole", "clusterroles");
  static final Kind<Json> BINDINGS =
      clusterWide("rbac.authorization.k8s.io", "ClusterRoleBinding", "clusterrolebindings");
  static final Kind<Json> POLICIES =
      clusterWide(
          "admissionregistration.k8s.io",
          "ValidatingAdmissionPolicy",
          "validatingadmissionpolicies");
  static final Kind<Json> QUOTAS =
      Kind.json(new ResourceType("", "v1", "ResourceQuota", "resourcequotas", true));

  private static final Kind<Json> DEFINITIONS =
      clusterWide("apiextensions.k8s.io", "CustomResourceDefinition", "customresourcedefinitions");

  private static Kind<Json> clusterWide(String group, String kind, String plural) {
    return Kind.json(new ResourceType(group, "v1", kind, plural, false));
  }

  /** A name that no other test has. */
  String unique(String name) {
    return cluster.namespace() + "-" + name;
  }

  /** Creates an object outside the test's namespace, which goes with the test all the same. */
  Json create(Manifest manifest) {
    Json created = cluster.create(manifest);
    cluster.afterwards(
        () -> cluster.writer().delete(manifest.type(), Metadata.of(created), Deletion.BACKGROUND));
    return created;
  }

  Controllers controllers(String... names) {
    return cluster.controllers(new PolicyModule()).only(names);
  }

  /** The server trusts this key for both clients' certificates and tokens. */
  String keyFile() {
    return cluster.local().home().resolve("tls.key").toString();
  }

  String caFile() {
    return cluster.local().certificateFile().toString();
  }

  String openssl(String input, String... arguments) {
    return cluster.shell(Path.of("openssl"), input, arguments).output();
  }

  /** The user that the server takes these kubectl credentials for. */
  String whoIs(String... credentials) {
    Stream<String> question =
        Stream.of(
            "auth",
            "whoami",
            "--output=jsonpath={.status.userInfo}",
            "--kubeconfig=/dev/null",
            "--server=" + cluster.local().server(),
            "--certificate-authority=" + caFile());
    return cluster.kubectl(Stream.concat(question, Stream.of(credentials)).toArray(String[]::new));
  }

  Manifest tokenSecret(String name, String account) {
    return Manifest.of(Kinds.SECRET.type(), name)
        .with("type", "kubernetes.io/service-account-token")
        .annotated("kubernetes.io/service-account.name", account);
  }

  /**
   * Defines a custom kind whose {@code spec} has these properties, and waits until it is served.
   */
  ResourceType defineWidgets(String properties) {
    var type =
        new ResourceType(cluster.namespace() + ".example.com", "v1", "Widget", "widgets", true);
    create(
        Manifest.of(DEFINITIONS.type(), type.toString())
            .with(
                "spec",
                Json.parse(
                    """
                    {"group": "%s", "scope": "Namespaced", "names": {"plural": "widgets", "kind": "Widget"},
                     "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema":
                       {"type": "object", "properties": {"spec": {"type": "object", "properties": %s}}}}}]}
                    """
                        .formatted(type.group(), properties))));
    await()
        .ignoreExceptions()
        .until(() ->
            cluster.local().api().get("/apis/" + type.apiVersion()).list("resources").size() == 1);
    return type;
  }

  /** What {@code ballast explain} would say first, and the lines beneath. */
  String explain(Kind<?> kind, Key key) {
    return new PolicyModule()
        .explainers().stream()
            .filter(explainer -> explainer.type().equals(kind.type()))
            .findFirst()
            .orElseThrow()
            .explain(new Evidence(cluster.reader()), key, Instant.now())
            .toString();
  }

  static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}

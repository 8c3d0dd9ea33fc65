package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class KubeconfigTest {
  private static final Connection.Options DEFAULTS =
      new Connection.Options(Optional.empty(), Optional.empty(), Optional.empty());
  private static final String YAML =
      """
      current-context: 010
      contexts:
      - name: 010
        context: {cluster: c, user: u, namespace: shop}
      clusters:
      - name: c
        cluster:
          server: https://one.test:6443/prefix
      users:
      - name: u
        user:
          token: s3cret
      """;
  private static final String JSON =
      """
      {
      \t"current-context": "x",
      \t"contexts": [{"name": "x", "context": {"cluster": "c", "user": "u", "namespace": "shop"}}],
      \t"clusters": [{"name": "c", "cluster": {"server": "https:\\/\\/one.test:6443\\/prefix"}}],
      \t"preferences": null,
      \t"users": [
      \t\t{"name": "u", "user": {"token": "s3cret"}}
      \t]
      }
      """;

  @TempDir Path folder;

  static Stream<byte[]> savedForms() {
    return Stream.of(YAML, JSON, "---\n" + YAML + "---\n", YAML + "---\nusers: [unfinished\n")
        .flatMap(text ->
            Stream.of(
                text.getBytes(UTF_8),
                ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
                text.getBytes(UTF_16)));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void aFileReadsTheSameHoweverItWasSaved(byte[] content) throws IOException {
    Profile profile =
        load(Connection.Options.of(Files.write(folder.resolve("config"), content)), Map.of());

    assertThat(profile.endpoint().server()).hasToString("https://one.test:6443/prefix");
    assertThat(profile.namespace()).isEqualTo("shop");
    assertThat(profile.user().source().fetch().authorization()).contains("Bearer s3cret");
    assertThat(profile.toString()).doesNotContain("s3cret");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("", "no current-context"),
        arguments("just words", "expected a mapping"),
        arguments(
            YAML.replace("token: s3cret", "token: \"s3cret"), "not valid YAML or JSON at line"),
        arguments(YAML.replace("user: u,", "user: v,"), "no user \"v\" (it has u)"),
        arguments(YAML.replace("https://one", "ftp://me:s3cret@one"), "not an http or https URL"),
        arguments(YAML.replace("server:", "serve:"), "cluster \"c\": no server"),
        arguments(YAML.replace("token: s3cret", "tokenFile: gone"), "gone does not exist"),
        arguments(YAML.replace("token: s3cret", "token: \"s3cret\\nX: y\""), "not one line"),
        arguments(YAML.replace("token: s3cret", "client-certificate-data: s3cret!"), "not base64"),
        arguments(
            YAML.replace("token: s3cret", "client-certificate-data: AAAA"), "needs client-key"),
        arguments(
            YAML.replace("token: s3cret", "auth-provider: {name: gcp}"), "use its exec plugin"),
        arguments(
            YAML.replace(
                "token: s3cret", "auth-provider: {name: oidc, config: {id-token: s3cret}}"),
            "log in again"),
        arguments(
            YAML.replace("    server:", "    certificate-authority-data: AAAA\n    server:"),
            "no PEM certificate"),
        arguments("contexts: 3\ncurrent-context: a", "contexts must be a list"),
        arguments("#".repeat(ConfigFile.LIMIT + 1), "larger than the limit of 8 MiB"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void aBadFileGetsOneLineWithTheCauseAndNoSecret(String content, String cause) throws IOException {
    var options = Connection.Options.of(write("config", content));

    assertThatThrownBy(() -> Connection.open(options))
        .isInstanceOf(ConnectionException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContainingAny("\n", "s3cret");
  }

  @Test
  void inAListTheFirstFileToDefineANameWinsAndPathsAreRelativeToTheirOwnFile() throws IOException {
    Path first = write("a/config", "users: [{name: u, user: {tokenFile: token}}]");
    write("a/token", "from-first\r\n");
    String list =
        String.join(
            ":",
            folder.resolve("missing").toString(),
            "",
            first.toString(),
            write("b/config", YAML).toString());

    Profile profile = load(DEFAULTS, Map.of("KUBECONFIG", list));

    assertThat(profile.user().source().fetch().authorization()).contains("Bearer from-first");
    assertThat(profile.endpoint().server().host()).isEqualTo("one.test");
  }

  @Test
  void contextAndMasterOverrideTheFileInTheHomeFolder() throws IOException {
    write(
        ".kube/config",
        YAML.replace("contexts:\n", "contexts:\n- {name: other, context: {cluster: c}}\n"));

    Profile profile =
        load(
            new Connection.Options(
                Optional.empty(), Optional.of("other"), Optional.of("https://two.test:1")),
            Map.of("HOME", folder.toString()));

    assertThat(profile.endpoint().server()).hasToString("https://two.test:1/");
    assertThat(profile.namespace()).isEqualTo("default");
  }

  @ParameterizedTest
  @CsvSource({
    "yes, true",
    "On, true",
    "y, true",
    "TRUE, true",
    "no, false",
    "off, false",
    "N, false"
  })
  void aSwitchMayBeSpeltAsYamlAllows(String word, boolean meaning) throws IOException {
    Profile profile =
        load(
            YAML.replace("    server:", "    insecure-skip-tls-verify: " + word + "\n    server:"));

    assertThat(profile.endpoint().insecure()).isEqualTo(meaning);
  }

  @ParameterizedTest
  @CsvSource({"missing, s3cret", "empty, s3cret", "filled, newer"})
  void aTokenStandsInForATokenFileThatCannotBeUsed(String file, String used) throws IOException {
    write("empty", "\n");
    write("filled", "newer\n");

    Profile profile = load(YAML + "    tokenFile: " + file + "\n");

    assertThat(profile.user().source().fetch().authorization()).contains("Bearer " + used);
  }

  @Test
  void whatKubectlNeverLooksAtIsNoFault() throws IOException {
    Profile profile =
        load(
            YAML.replace("users:\n", "users:\n-\n").replace("/prefix", "/prefix?a=b#c")
                + "    client-key: missing\n");

    assertThat(profile.endpoint().server()).hasToString("https://one.test:6443/prefix");
    assertThat(profile.user().source().fetch().authorization()).contains("Bearer s3cret");
  }

  @Test
  void aPlainHttpServerNeedsNoUsableUser() throws IOException {
    String plain = YAML.replace("https:", "http:");

    assertThat(load(plain.replace("user: u,", "user: nobody,")).namespace()).isEqualTo("shop");
    assertThat(load(plain.replace("token: s3cret", "tokenFile: gone")).namespace())
        .isEqualTo("shop");
  }

  @Test
  void aServerWithoutASchemeIsPlainHttpOnlyWhenNothingSpeaksOfTls() throws IOException {
    String bare = YAML.replace("https://", "");

    assertThat(load(bare).endpoint().server().isHttps()).isTrue();
    assertThat(load(bare.replace("user: u,", "")).endpoint().server().isHttps()).isFalse();
    assertThat(
            load(master(Optional.empty()), Map.of("HOME", folder.toString())).endpoint().server())
        .hasToString("http://two.test:1/");
  }

  @Test
  void masterStandsInForAMissingContextOrCluster() throws IOException {
    Profile noContext = load(master(Optional.of(write("empty", ""))), Map.of());
    Profile noCluster =
        load(master(Optional.of(write("config", YAML.replace("cluster: c, ", "")))), Map.of());

    assertThat(noContext.endpoint().server().host()).isEqualTo("two.test");
    assertThat(noCluster.endpoint().server().host()).isEqualTo("two.test");
    assertThat(noCluster.user().source().fetch().authorization()).contains("Bearer s3cret");
  }

  @Test
  void aPodFallsBackOnItsServiceAccountWhenItsDefaultKubeconfigSaysNothing() throws IOException {
    write("pod/token", "mounted");
    write("pod/namespace", "ops");
    write("empty", "apiVersion: v1\n");

    for (String name : List.of("empty", "missing")) {
      Profile profile =
          load(
              DEFAULTS,
              Map.of(
                  "KUBECONFIG", folder.resolve(name).toString(),
                  "KUBERNETES_SERVICE_HOST", "api.test",
                  "POD_NAMESPACE", "given"));

      assertThat(profile.endpoint().server()).hasToString("https://api.test/");
      assertThat(profile.namespace()).isEqualTo("given");
    }
  }

  @Test
  void aPodUsesItsServiceAccount() throws IOException {
    write("pod/token", "mounted");
    write("pod/ca.crt", "authority");
    write("pod/namespace", "ops\n");

    Profile profile =
        load(
            DEFAULTS,
            Map.of(
                "HOME",
                folder.toString(),
                "KUBERNETES_SERVICE_HOST",
                "fd00::1",
                "KUBERNETES_SERVICE_PORT",
                "8443"));

    assertThat(profile.endpoint().server()).hasToString("https://[fd00::1]:8443/");
    assertThat(profile.endpoint().authority()).contains("authority");
    assertThat(profile.namespace()).isEqualTo("ops");
    assertThat(profile.user().source().fetch().authorization()).contains("Bearer mounted");
  }

  @Test
  void withNoConfigurationItNeverFallsBackToLocalhost() {
    assertThatThrownBy(() -> load(DEFAULTS, Map.of("HOME", folder.toString())))
        .hasMessageStartingWith("no kubeconfig: pass --kubeconfig");
    assertThatThrownBy(() -> load(DEFAULTS, Map.of("KUBECONFIG", folder + "/typo")))
        .hasMessageContaining("typo");
  }

  @Test
  void credentialsAreNotSentOverPlainHttp() throws IOException {
    Profile profile =
        load(Connection.Options.of(write("config", YAML.replace("https:", "http:"))), Map.of());

    assertThat(profile.user().source().fetch().authorization()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "api.corp.test, '', true",
    "api.corp.test, 'a.test, .corp.test', false",
    "api.corp.test, corp.test:443, false",
    "api.notcorp.test, corp.test, true",
    "10.96.0.1, 10.96.0.0/12, false",
    "10.112.0.1, 10.96.0.0/12, true",
    "127.0.0.1, '', false",
    "corp.test, .corp.test, true",
    "corp.test, corp.test, false",
    "'[fd00::1]', 'fd00:0::1', false",
    "'[fd00::1]', '[fd00::1]:443', false",
    "'[fd00::1]', '[fd00::1]:6443', true",
    "api.corp.test, *, false"
  })
  void theEnvironmentsProxyIsUsedUnlessTheServerIsExempt(
      String host, String exempt, boolean proxied) {
    var environment = Map.of("HTTPS_PROXY", "proxy.test:3128", "NO_PROXY", "", "no_proxy", exempt);

    assertThat(Proxies.choose(Endpoint.at(host, Optional.empty()), environment).isPresent())
        .isEqualTo(proxied);
  }

  private static Connection.Options master(Optional<Path> kubeconfig) {
    return new Connection.Options(kubeconfig, Optional.empty(), Optional.of("two.test:1"));
  }

  private Profile load(String content) throws IOException {
    return load(Connection.Options.of(write("config", content)), Map.of());
  }

  private Profile load(Connection.Options options, Map<String, String> environment) {
    return new ProfileSource(environment, folder.resolve("pod")).locate(options).get();
  }

  private Path write(String name, String content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), content);
  }
}

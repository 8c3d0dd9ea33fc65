package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.runtime.connection.StubServer.Answer;
import dev.ballast.runtime.connection.StubServer.Seen;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import okhttp3.Credentials;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenIdProviderTest {
  private static final String EXPIRED = idToken(-60);
  private static final String FRESH = idToken(3600);
  private static final String YAML =
      """
      # My clusters 🙂
      current-context: x
      contexts: [{name: x, context: {cluster: c, user: u}}]
      clusters: [{name: c, cluster: {server: 'https://one.test'}}]
      users:
      - name: other
        user: {auth-provider: {name: oidc, config: {refresh-token: not-mine}}}
      - name: u
        user:
          auth-provider:
            name: oidc
            config:
              client-id: my app
              client-secret: s3cret
              id-token: $ID
              idp-certificate-authority: AUTHORITY
              idp-issuer-url: ISSUER/
              refresh-token: first # from the portal
      """;
  private static final String JSON =
      """
      {
      \t"current-context": "x",
      \t"contexts": [{"name": "x", "context": {"cluster": "c", "user": "u"}}],
      \t"clusters": [{"name": "c", "cluster": {"server": "https:\\/\\/one.test"}}],
      \t"users": [{"name": "u", "user": {"auth-provider": {"name": "oidc", "config": {
      \t\t"client-id": "app", "idp-certificate-authority": "AUTHORITY",
      \t\t"idp-issuer-url": "ISSUER", "id-token": "$ID", "refresh-token": "first"}}}}]
      }
      """;

  @TempDir Path folder;
  private StubServer issuer;
  private Path file;
  private Function<Seen, Answer> grants =
      _ -> grant(Map.of("id_token", FRESH, "refresh_token", "second"));

  @BeforeEach
  void start() throws Exception {
    issuer = new StubServer("127.0.0.1");
    issuer.answers =
        seen ->
            seen.path().equals("/.well-known/openid-configuration")
                ? new Answer(200, Map.of("token_endpoint", issuer.url() + "/token"))
                : grants.apply(seen);
    file = folder.resolve("config");
    Files.writeString(folder.resolve("idp.crt"), issuer.authority.pem());
  }

  @AfterEach
  void stop() {
    issuer.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void renewedTokensAreStoredAndTheRestOfTheFileIsUntouched(String newline) throws IOException {
    String before = save(YAML.replace("\n", newline));

    assertThat(token(source())).isEqualTo(FRESH);

    assertThat(Files.readString(file))
        .isEqualTo(before.replace(EXPIRED, '"' + FRESH + '"').replace("first", "\"second\""));
    assertThat(spent())
        .singleElement()
        .satisfies(request -> {
          assertThat(request.text()).contains("grant_type=refresh_token", "refresh_token=first");
          assertThat(request.authorization()).isEqualTo(Credentials.basic("my+app", "s3cret"));
        });
    assertThat(token(source())).isEqualTo(FRESH);
    assertThat(spent()).hasSize(1);
    assertThat(folder.resolve("config.lock")).doesNotExist();
  }

  @Test
  void aJsonFileStaysJson() throws IOException {
    String before = save(JSON);

    token(source());

    assertThat(Files.readString(file))
        .isEqualTo(before.replace(EXPIRED, FRESH).replace("first", "second"));
  }

  @Test
  void anIdTokenThatIsMissingOrEmptyIsAdded() throws IOException {
    for (String content :
        List.of(
            YAML.replace("        id-token: $ID\n", ""),
            YAML.replace(" $ID\n", "\n").replace("first # from the portal", ">-\n          first"),
            JSON.replace("\"id-token\": \"$ID\", ", ""))) {
      save(content);
      issuer.seen.clear();

      token(source());

      assertThat(token(source())).isEqualTo(FRESH);
      assertThat(spent()).hasSize(1);
      assertThat(file).content().contains("second").doesNotContain("first");
    }
  }

  @Test
  void aLinkedFileKeepsItsLinkAndItsPermissions() throws IOException {
    Path real = Files.createFile(folder.resolve("real"));
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    Files.createSymbolicLink(file, real);
    save(YAML);

    token(source());

    assertThat(file).isSymbolicLink();
    assertThat(real).content().contains("second");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-r-----");
  }

  @Test
  void aRefreshTokenThatDoesNotRotateIsKept() throws IOException {
    save(YAML);
    grants = _ -> grant(Map.of("id_token", FRESH));

    token(source());

    assertThat(file).content().contains(FRESH, "refresh-token: first #");
  }

  @Test
  void aRotatedRefreshTokenIsStoredEvenIfNoIdTokenCameWithIt() throws IOException {
    save(YAML);
    grants = _ -> grant(Map.of("refresh_token", "second"));

    assertThatThrownBy(() -> token(source())).hasMessageContaining("no id_token");
    assertThat(file).content().contains("second");
  }

  @Test
  void tokensThatKubectlStoredMeanwhileAreUsed() throws IOException {
    save(YAML);
    CredentialSource running = source();
    save(YAML.replace(" $ID\n", " " + FRESH + "\n"));

    assertThat(token(running)).isEqualTo(FRESH);
    assertThat(issuer.seen).isEmpty();
  }

  @Test
  void aRefreshTokenWhoseSuccessorCouldNotBeStoredIsNotSpent() throws IOException {
    save(YAML);
    CredentialSource running = source();
    Files.delete(file);

    assertThatThrownBy(() -> token(running)).hasMessageContaining("cannot be stored");
    assertThat(issuer.seen).isEmpty();
  }

  @Test
  void anIssuerThatWantsTheClientInTheFormGetsItThere() throws IOException {
    save(JSON);
    Function<Seen, Answer> granting = grants;
    grants =
        seen ->
            seen.text().contains("client_id=app") && seen.authorization() == null
                ? granting.apply(seen)
                : new Answer(401, Map.of("error", "invalid_client"));

    assertThat(token(source())).isEqualTo(FRESH);
  }

  @Test
  void aRefusalNamesItsCodeQuotesNoTokenAndChangesNothing() throws IOException {
    String before = save(YAML);
    grants =
        _ ->
            new Answer(
                400, Map.of("error", "invalid_grant", "error_description", "first is spent"));

    assertThatThrownBy(() -> token(source()))
        .hasMessageContainingAll("invalid_grant", "log in again")
        .hasMessageNotContainingAny("first", "s3cret");
    assertThat(Files.readString(file)).isEqualTo(before);
  }

  @Test
  void aClientCertificateGoesBesideTheIdToken() throws IOException {
    save(YAML + "    client-certificate-data: AAAA\n    client-key-data: AAAA\n");

    Credential credential = source().fetch();

    assertThat(credential.certificate()).isPresent();
    assertThat(credential.authorization()).contains("Bearer " + FRESH);
  }

  private String save(String template) throws IOException {
    String content =
        template
            .replace("$ID", EXPIRED)
            .replace("AUTHORITY", folder.resolve("idp.crt").toString())
            .replace("ISSUER", issuer.url());
    Files.writeString(file, content);
    return content;
  }

  private CredentialSource source() {
    return new ProfileSource(Map.of(), folder)
        .locate(Connection.Options.of(file))
        .get()
        .user()
        .source();
  }

  private static String token(CredentialSource source) throws IOException {
    return source.fetch().authorization().orElseThrow().replace("Bearer ", "");
  }

  private List<Seen> spent() {
    return issuer.seen.stream().filter(seen -> seen.path().equals("/token")).toList();
  }

  private static Answer grant(Map<String, String> tokens) {
    return new Answer(200, tokens);
  }

  private static String idToken(long secondsLeft) {
    String claims = "{\"exp\":%d}".formatted(Instant.now().getEpochSecond() + secondsLeft);
    var base64 = Base64.getUrlEncoder().withoutPadding();
    return "eyJhbGciOiJSUzI1NiJ9." + base64.encodeToString(claims.getBytes(UTF_8)) + ".c2ln";
  }
}

package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.object.Json;
import dev.ballast.runtime.tls.Trust;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import okhttp3.Credentials;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Exchanges a refresh token for new tokens. No message quotes either. */
record OpenIdIssuer(OkHttpClient http, HttpUrl url, String clientId, String clientSecret) {
  private static final Duration DEADLINE = Duration.ofSeconds(30);

  private record Reply(int code, Json body) {}

  static OpenIdIssuer of(Section config) {
    // kubectl takes this one path from the working directory, not from the kubeconfig's.
    String key = "idp-certificate-authority";
    Optional<String> authority =
        config
            .data(key)
            .or(() -> config.text(key).map(file -> ConfigFile.text(key, Path.of(file))));
    Endpoint issuer = Endpoint.at(required(config, "idp-issuer-url"), authority);
    var client =
        new OkHttpClient.Builder()
            .callTimeout(DEADLINE)
            .readTimeout(DEADLINE)
            .followSslRedirects(false);
    Proxies.choose(issuer, System.getenv()).ifPresent(proxy -> Proxies.apply(proxy, client));
    try {
      X509TrustManager trust = authority.isPresent() ? Trust.in(authority.get()) : Trust.platform();
      var tls = SSLContext.getInstance("TLS");
      tls.init(null, new TrustManager[] {trust}, null);
      client.sslSocketFactory(tls.getSocketFactory(), trust);
    } catch (GeneralSecurityException e) {
      throw config.fault(key + " cannot be used: " + e.getMessage());
    }
    return new OpenIdIssuer(
        client.build(),
        issuer.server(),
        required(config, "client-id"),
        config.text("client-secret").orElse(""));
  }

  /** The tokens that the issuer sent, under their names in a kubeconfig. */
  Map<String, String> redeem(String refreshToken) throws IOException {
    try {
      Reply reply = grant(new Request.Builder().url(tokenEndpoint()), refreshToken);
      if (reply.code() / 100 != 2) {
        String error =
            reply.body().at("error").plain() instanceof String code && code.matches("[a-z_]{1,40}")
                ? " " + code
                : "";
        throw new IOException(
            url
                + " answered "
                + reply.code()
                + error
                + (reply.code() < 500 ? "; log in again" : ""));
      }
      var tokens = new HashMap<String, String>();
      Map.of("id_token", StoredTokens.ID, "refresh_token", StoredTokens.REFRESH)
          .forEach((field, name) -> {
            if (reply.body().at(field).plain() instanceof String token && !token.isEmpty()) {
              tokens.put(name, token);
            }
          });
      return tokens;
    } finally {
      http.connectionPool().evictAll();
    }
  }

  /** Issuers differ in where they want the client named: most in a header, some in the form. */
  private Reply grant(Request.Builder request, String refreshToken) throws IOException {
    var form =
        new FormBody.Builder()
            .add("grant_type", "refresh_token")
            .add("refresh_token", refreshToken);
    String login =
        Credentials.basic(
            URLEncoder.encode(clientId, UTF_8), URLEncoder.encode(clientSecret, UTF_8));
    Reply reply = send(request.header("Authorization", login).post(form.build()));
    if (reply.code() / 100 != 4) {
      return reply;
    }
    form.add("client_id", clientId);
    if (!clientSecret.isEmpty()) {
      form.add("client_secret", clientSecret);
    }
    return send(request.removeHeader("Authorization").post(form.build()));
  }

  private HttpUrl tokenEndpoint() throws IOException {
    HttpUrl discovery =
        url.newBuilder().addPathSegments(".well-known/openid-configuration").build();
    Reply reply = send(new Request.Builder().url(discovery));
    HttpUrl endpoint =
        reply.body().at("token_endpoint").plain() instanceof String text
            ? HttpUrl.parse(text)
            : null;
    if (endpoint == null) {
      throw new IOException(
          discovery + " answered " + reply.code() + ", and named no token_endpoint");
    }
    return endpoint;
  }

  private Reply send(Request.Builder request) throws IOException {
    try (Response response =
        http.newCall(request.header("Accept", "application/json").build()).execute()) {
      try {
        return new Reply(response.code(), Json.parse(response.peekBody(ConfigFile.LIMIT).string()));
      } catch (IllegalArgumentException notJson) {
        return new Reply(response.code(), Json.EMPTY);
      }
    }
  }

  private static String required(Section config, String key) {
    return config.text(key).orElseThrow(() -> config.fault("the oidc config has no " + key));
  }

  @Override
  public String toString() {
    return url.toString();
  }
}

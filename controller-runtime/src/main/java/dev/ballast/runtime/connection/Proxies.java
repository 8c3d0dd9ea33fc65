package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** The proxy that kubectl would use: {@code proxy-url}, or else HTTPS_PROXY and NO_PROXY. */
final class Proxies {
  private static final String SOCKS = "socks5://";
  private static final String AUTHORIZATION = "Proxy-Authorization";

  private Proxies() {}

  static Optional<String> choose(Endpoint endpoint, Map<String, String> environment) {
    HttpUrl server = endpoint.server();
    String exempt = "localhost,127.0.0.0/8,::1/128," + variable(environment, "no_proxy").orElse("");
    boolean direct =
        Arrays.stream(exempt.split(",", -1))
            .anyMatch(rule -> covers(rule.strip().toLowerCase(Locale.ROOT), server));
    return endpoint
        .proxy()
        .or(() -> direct ? Optional.empty() : variable(environment, server.scheme() + "_proxy"));
  }

  static void apply(String address, OkHttpClient.Builder client) {
    boolean socks = address.startsWith(SOCKS);
    String rest = socks ? address.substring(SOCKS.length()) : address;
    HttpUrl url = HttpUrl.parse(rest.contains("://") ? rest : "http://" + rest);
    if (url == null || url.isHttps() || (socks && !url.username().isEmpty())) {
      throw new ConnectionException(
          "the proxy must be http://[user:password@]host:port or socks5://host:port");
    }
    client.proxy(
        new Proxy(
            socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
            InetSocketAddress.createUnresolved(url.host(), url.port())));
    if (!url.username().isEmpty()) {
      String login = Credentials.basic(url.username(), url.password(), UTF_8);
      client.proxyAuthenticator((_, challenge) ->
          challenge.request().header(AUTHORIZATION) == null
              ? challenge.request().newBuilder().header(AUTHORIZATION, login).build()
              : null);
    }
  }

  private static boolean covers(String rule, HttpUrl server) {
    if (rule.contains("/")) {
      return inNetwork(server.host(), rule);
    }
    String name =
        rule.contains("::") && !rule.startsWith("[")
            ? rule
            : rule.replaceFirst(":" + server.port() + "$", "");
    if (server.host().contains(":")) {
      return name.equals("*") || inNetwork(server.host(), name + "/128");
    }
    // A leading dot or "*." means the subdomains only.
    String suffix = name.replaceFirst("^(\\*?\\.)?", ".");
    return name.equals("*") || name.equals(server.host()) || server.host().endsWith(suffix);
  }

  private static boolean inNetwork(String host, String cidr) {
    try {
      int slash = cidr.indexOf('/');
      byte[] network = InetAddress.ofLiteral(cidr.substring(0, slash)).getAddress();
      byte[] address = InetAddress.ofLiteral(host).getAddress();
      int hostBits = network.length * Byte.SIZE - Integer.parseInt(cidr.substring(slash + 1));
      return network.length == address.length
          && new BigInteger(1, network).xor(new BigInteger(1, address)).bitLength() <= hostBits;
    } catch (IllegalArgumentException notAnAddress) {
      return false;
    }
  }

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name.toUpperCase(Locale.ROOT)))
        .filter(value -> !value.isBlank())
        .or(() -> Optional.ofNullable(environment.get(name)))
        .filter(value -> !value.isBlank());
  }
}

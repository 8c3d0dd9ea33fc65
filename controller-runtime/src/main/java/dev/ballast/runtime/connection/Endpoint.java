package dev.ballast.runtime.connection;

import java.util.Optional;
import okhttp3.HttpUrl;

/** An API server's address, and how to reach and recognise it. */
record Endpoint(
    HttpUrl server,
    Optional<String> authority,
    boolean insecure,
    Optional<String> serverName,
    Optional<String> proxy,
    boolean compresses) {

  /** {@code hasUser}: the context names a user, whose credentials would need TLS. */
  static Endpoint of(Section cluster, Optional<String> master, boolean hasUser) {
    String address =
        master.or(() -> cluster.text("server")).orElseThrow(() -> cluster.fault("no server"));
    Optional<String> authority = cluster.dataOrFile("certificate-authority");
    boolean insecure = cluster.flag("insecure-skip-tls-verify");
    if (insecure && authority.isPresent()) {
      throw cluster.fault("set a certificate authority or insecure-skip-tls-verify, not both");
    }
    return new Endpoint(
        url(address, hasUser || insecure || authority.isPresent()),
        authority,
        insecure,
        cluster.text("tls-server-name"),
        cluster.text("proxy-url"),
        !cluster.flag("disable-compression"));
  }

  /** An address without a scheme is HTTPS. */
  static Endpoint at(String address, Optional<String> authority) {
    return new Endpoint(
        url(address, true), authority, false, Optional.empty(), Optional.empty(), true);
  }

  /** An address without a scheme is plain HTTP, as for kubectl. */
  static Endpoint anonymous(String address) {
    return at(url(address, false).toString(), Optional.empty());
  }

  private static HttpUrl url(String address, boolean tls) {
    String scheme = address.contains("://") ? "" : tls ? "https://" : "http://";
    HttpUrl url = HttpUrl.parse(scheme + address);
    if (url == null) {
      throw new ConnectionException(
          "server \"" + address.replaceFirst("[^/]*@", "") + "\" is not an http or https URL");
    }
    return url.newBuilder().username("").password("").query(null).fragment(null).build();
  }
}

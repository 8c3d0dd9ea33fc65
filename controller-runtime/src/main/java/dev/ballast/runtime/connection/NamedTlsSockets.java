package dev.ballast.runtime.connection;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** Layers TLS over a connected socket, asking for {@code tls-server-name} where that is set. */
final class NamedTlsSockets extends SSLSocketFactory {
  /** By itself the JDK sends only a name that has a dot. */
  private static final Pattern ONE_LABEL =
      Pattern.compile("\\p{Alnum}([\\p{Alnum}-]{0,61}\\p{Alnum})?");

  private final SSLSocketFactory tls;
  private final Optional<String> serverName;

  NamedTlsSockets(SSLSocketFactory tls, Optional<String> serverName) {
    this.tls = tls;
    this.serverName = serverName;
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    // Without this, a small write behind another waits 40 ms for a delayed acknowledgement.
    plain.setTcpNoDelay(true);
    String name = serverName.orElse(host);
    var socket = (SSLSocket) tls.createSocket(plain, name, port, autoClose);
    if (ONE_LABEL.matcher(name).matches()) {
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setServerNames(List.of(new SNIHostName(name)));
      socket.setSSLParameters(parameters);
    }
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket(new Socket(host, port), host, port, true);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(new Socket(host, port, local, localPort), host, port, true);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket(host.getHostAddress(), port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(host.getHostAddress(), port, local, localPort);
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return tls.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return tls.getSupportedCipherSuites();
  }
}

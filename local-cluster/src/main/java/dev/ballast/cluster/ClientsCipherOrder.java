package dev.ballast.cluster;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** Makes a server take the cipher that its client prefers, as an API server does. */
final class ClientsCipherOrder extends HttpsConfigurator {
  ClientsCipherOrder(SSLContext tls) {
    super(tls);
  }

  @Override
  public void configure(HttpsParameters connection) {
    SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
    parameters.setUseCipherSuitesOrder(false);
    connection.setSSLParameters(parameters);
  }
}

package dev.ballast.runtime.connection;

import java.io.IOException;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import okhttp3.Headers;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;

/** Gives each call the current credential and TLS settings, and renews them when refused. */
record Authentication(
    LiveProfile profile, Supplier<RenewedCredential> credentials, Supplier<Headers> headers)
    implements Interceptor {

  @Override
  public Response intercept(Chain chain) throws IOException {
    if (chain.call().isCanceled()) {
      throw new IOException("Canceled"); // OkHttp would notice only after a token had been fetched.
    }
    Credential used = credentials.get().get();
    Response response = send(chain, used);
    if (response.code() != 401) {
      return response;
    }
    Credential renewed;
    try {
      profile.suspect();
      credentials.get().refused(used);
      renewed = credentials.get().get();
    } catch (CredentialException e) {
      response.close();
      throw e;
    }
    if (renewed.provesSameAs(used)) {
      return response;
    }
    // A 401 is given before anything is done, so even a create is safe to send again.
    response.close();
    return send(chain, renewed);
  }

  private Response send(Chain chain, Credential credential) throws IOException {
    Headers.Builder all = chain.request().headers().newBuilder().addAll(headers.get());
    if (!profile.get().endpoint().compresses()) {
      all.set("Accept-Encoding", "identity");
    }
    credential.authorization().ifPresent(value -> all.set("Authorization", value));
    Request request = chain.request().newBuilder().headers(all.build()).build();
    try {
      LiveProfile.Tls tls = profile.tls(credential.certificate());
      return chain.withSslSocketFactory(tls.sockets(), tls.trust()).proceed(request);
    } catch (ConnectionException e) {
      throw new CredentialException(String.valueOf(e.getMessage()), e);
    } catch (SSLHandshakeException e) {
      profile.suspect();
      throw e;
    }
  }
}

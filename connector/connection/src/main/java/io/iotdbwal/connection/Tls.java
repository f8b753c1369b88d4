package io.iotdbwal.connection;

import io.iotdbwal.connection.ConnectionException.Setting;
import io.iotdbwal.connection.ConnectionSettings.TrustStore;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** TLS with a check of the host name, which IoTDB's own transport leaves out. */
final class Tls {
  private Tls() {}

  /** Gives a socket on which the server has proved that it is the address's host. */
  static Socket secure(Socket plain, Address address, TrustStore trustStore) throws IOException {
    SSLSocket socket =
        (SSLSocket) factory(trustStore).createSocket(plain, address.host(), address.port(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    try {
      socket.startHandshake();
    } catch (SSLHandshakeException e) {
      if (e.getCause() instanceof CertificateException cause) {
        throw ConnectionException.refused(
            Setting.TRUST_STORE,
            "The certificate of %s is refused: %s".formatted(address, cause.getMessage()),
            "It must be valid, name the host %s, and be vouched for by the trust store %s"
                .formatted(address.host(), trustStore));
      }
      throw e;
    }
    return socket;
  }

  private static SSLSocketFactory factory(TrustStore trustStore) {
    String password = trustStore.password();
    String remedy = "Check iotdb.ssl.truststore.location and iotdb.ssl.truststore.password";
    try {
      KeyStore store =
          KeyStore.getInstance(
              trustStore.file().toFile(), password == null ? null : password.toCharArray());
      if (store.size() == 0) {
        throw ConnectionException.refused(
            Setting.TRUST_STORE,
            "The trust store %s is empty, or needs a password".formatted(trustStore),
            remedy);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw ConnectionException.refused(
          Setting.TRUST_STORE,
          "Cannot read the trust store %s: %s".formatted(trustStore, e.getMessage()),
          remedy);
    }
  }
}

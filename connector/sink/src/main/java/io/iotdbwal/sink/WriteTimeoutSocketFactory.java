package io.iotdbwal.sink;

import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/**
 * Makes the {@code socketTimeout} of PostgreSQL's driver apply to writes too, with or without TLS.
 * It is public only for the driver, which connects each socket itself.
 */
public final class WriteTimeoutSocketFactory extends SocketFactory {
  @Override
  public Socket createSocket() {
    return new WriteTimeoutSocket();
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
    throw new UnsupportedOperationException();
  }
}

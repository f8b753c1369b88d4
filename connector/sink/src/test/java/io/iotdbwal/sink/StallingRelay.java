package io.iotdbwal.sink;

import io.iotdbwal.testing.servers.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Relays connections to PostgreSQL. The first that sends some number of bytes is read no further,
 * and both of its ends stay open.
 */
final class StallingRelay implements Closeable {
  private final ServerSocket listener = new ServerSocket();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final URI server;
  private final int stallAfterBytes;
  private volatile Socket stalled;

  StallingRelay(String url, int stallAfterBytes) throws IOException {
    server = URI.create(url.substring("jdbc:".length()));
    this.stallAfterBytes = stallAfterBytes;
    listener.setReceiveBufferSize(64 << 10);
    listener.bind(new InetSocketAddress(Ports.HOST, 0));
    inBackground(this::accept);
  }

  String url() {
    return "jdbc:postgresql://" + Ports.HOST + ":" + listener.getLocalPort() + server.getPath();
  }

  boolean hasStalled() {
    return stalled != null;
  }

  /** Lets the server see that the stalled connection has ended. */
  void disconnectServer() throws IOException {
    stalled.close();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private interface Loop {
    void run() throws IOException;
  }

  private static void inBackground(Loop loop) {
    new Thread(
            () -> {
              try {
                loop.run();
              } catch (IOException closed) {
                // That is how a loop ends.
              }
            })
        .start();
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      Socket upstream = new Socket(server.getHost(), server.getPort());
      sockets.addAll(List.of(client, upstream));
      inBackground(() -> upstream.getInputStream().transferTo(client.getOutputStream()));
      inBackground(() -> forward(client.getInputStream(), upstream));
    }
  }

  private void forward(InputStream client, Socket upstream) throws IOException {
    byte[] buffer = new byte[8192];
    for (long sent = 0; hasStalled() || sent < stallAfterBytes; ) {
      int length = client.read(buffer);
      if (length < 0) {
        upstream.close();
        return;
      }
      upstream.getOutputStream().write(buffer, 0, length);
      sent += length;
    }
    stalled = upstream;
  }
}

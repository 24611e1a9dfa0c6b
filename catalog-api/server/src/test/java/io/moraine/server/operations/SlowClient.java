package io.moraine.server.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.server.http.Rest;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A connection that sends and reads only when the test says so. */
final class SlowClient implements AutoCloseable {
  private final Socket socket = new Socket();

  private SlowClient(MoraineServer server, String head) throws IOException {
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout(60_000);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
    send(head + "\r\nHost: localhost\r\n\r\n");
  }

  /** Announces the body of a request for a namespace, and sends none of it. */
  static SlowClient sender(Rest rest, int bodyBytes) throws IOException {
    return new SlowClient(
        rest.server(),
        "POST /iceberg/v1/%s/namespaces HTTP/1.1\r\nContent-Length: %d"
            .formatted(rest.prefix(), bodyBytes));
  }

  static SlowClient reader(Rest rest, String table) throws IOException {
    return new SlowClient(
        rest.server(),
        "GET /iceberg/v1/%s/%s/%s HTTP/1.1".formatted(rest.prefix(), Rest.TABLES, table));
  }

  void send(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }

  boolean hasReply() throws IOException {
    return socket.getInputStream().available() > 0;
  }

  /** Reads no further than that. */
  int status() throws IOException {
    return Integer.parseInt(
        new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8)
            .substring("HTTP/1.1 ".length()));
  }

  /** Returns when the server closes the connection. */
  String rest() throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}

package io.moraine.server.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.backup.BackupReader;
import io.moraine.server.records.Migrations;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.storage.Space;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The route in this JVM, where a test can break the store under it. */
@Timeout(120)
class BackupHandlerTest {
  private static final Duration LONG = Duration.ofMinutes(10);
  private static final int RECORDS = 24;
  private static final int SOCKET_BUFFER_BYTES = 64 << 10;

  private final Vertx vertx = Vertx.vertx();
  private Source source;
  private int port;

  /** More than the sockets hold, so that the server has to wait for its client. */
  @BeforeEach
  void fill(@TempDir Path data) {
    source = Source.open(data, Migrations.BUILT_IN);
    for (int i = 0; i < RECORDS; i++) {
      source.put(Space.NODES, "n" + i, Bytes.wrap(new byte[BlockBuffer.BLOCK_BYTES]));
    }
  }

  @AfterEach
  void stop() throws InterruptedException {
    vertx.close().toCompletionStage().toCompletableFuture().join();
    awaitBackups();
    source.close();
  }

  @Test
  void aFailureOnTheWayCutsTheConnectionAndSaysWhy() {
    MoraineClient client = serve(LONG);
    var received =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            if (size() == 0) {
              source.close();
            }
            super.write(bytes, offset, length);
          }
        };

    assertThatThrownBy(() -> client.backup(received)).isInstanceOf(MoraineException.class);

    assertThatThrownBy(() -> read(received).check())
        .hasMessage("the server failed while writing it: The version store is closed");
  }

  @Test
  void aFailureAtTheStartIsAnOrdinaryError() {
    MoraineClient client = serve(LONG);
    source.close();

    assertThatThrownBy(() -> client.backup(new ByteArrayOutputStream()))
        .isInstanceOfSatisfying(
            MoraineException.class, e -> assertThat(e.code()).isEqualTo("STORAGE_FAILURE"));
  }

  @Test
  void aStalledClientIsDropped() throws IOException, InterruptedException {
    serve(Duration.ofMillis(200));
    try (Socket stalled = startAndStall()) {
      awaitBackups();

      byte[] rest = stalled.getInputStream().readAllBytes();

      assertThat(rest.length).isLessThan(RECORDS * BlockBuffer.BLOCK_BYTES);
      assertThat(new String(rest, US_ASCII).endsWith("\r\n0\r\n\r\n")).as("ends as HTTP").isFalse();
    }
  }

  @Test
  void onlySoManyRunAndAClientThatLeavesMakesRoom() throws IOException, InterruptedException {
    MoraineClient client = serve(LONG);
    List<Socket> stalled = List.of(startAndStall(), startAndStall());
    var received = new ByteArrayOutputStream();

    assertThatThrownBy(() -> client.backup(received))
        .isInstanceOfSatisfying(
            MoraineException.class, e -> assertThat(e.code()).isEqualTo("BUSY"));

    for (Socket socket : stalled) {
      socket.close();
    }
    awaitBackups();
    client.backup(received);
    assertThat(read(received).check().records()).isEqualTo(RECORDS);
  }

  private MoraineClient serve(Duration patience) {
    Router router = Router.router(vertx);
    router.route(BackupRoute.PATH).handler(new BackupHandler(source.backup(), patience));
    port =
        vertx
            .createHttpServer(new HttpServerOptions().setSendBufferSize(SOCKET_BUFFER_BYTES))
            .requestHandler(router)
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .actualPort();
    return MoraineClient.of(URI.create("http://127.0.0.1:" + port));
  }

  private Socket startAndStall() throws IOException {
    Socket socket = new Socket();
    socket.setReceiveBufferSize(SOCKET_BUFFER_BYTES);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    socket
        .getOutputStream()
        .write("GET /api/v1/backup HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
    assertThat(socket.getInputStream().readNBytes(12)).asString(US_ASCII).isEqualTo("HTTP/1.1 200");
    return socket;
  }

  private static void awaitBackups() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("moraine-backup")) {
        thread.join();
      }
    }
  }

  private static BackupReader read(ByteArrayOutputStream received) throws IOException {
    return new BackupReader(new ByteArrayInputStream(received.toByteArray()));
  }
}

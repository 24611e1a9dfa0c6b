package io.moraine.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Receivers that misbehave below HTTP's manners, each a socket of this test. */
class SenderTest {
  private static Sender sender;

  @BeforeAll
  static void start() {
    sender = new Sender(Duration.ofSeconds(3));
  }

  @AfterAll
  static void stop() {
    sender.close();
  }

  @Test
  void aReceiverThatNeverAnswersIsHungUpOn() throws IOException {
    try (ServerSocket receiver = listen()) {
      var outcome = post(receiver);
      try (Socket socket = receiver.accept()) {
        assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).endsWith("{}");
      }
      assertThat(outcome.join()).isEqualTo(new Sender.Outcome(null, "No answer within 3 s"));
    }
  }

  @Test
  void anEndlessReplyIsCutOffAndItsStatusCounts() throws IOException {
    try (ServerSocket receiver = listen()) {
      var outcome = post(receiver);
      try (Socket socket = receiver.accept()) {
        assertThat(socket.getInputStream().read()).isEqualTo('P');
        OutputStream out = socket.getOutputStream();
        out.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
        assertThatThrownBy(
                () -> {
                  for (int megabytes = 0; megabytes < 100; megabytes++) {
                    out.write(new byte[1 << 20]);
                  }
                })
            .isInstanceOf(IOException.class);
      }
      assertThat(outcome.join()).isEqualTo(new Sender.Outcome(200, null));
    }
  }

  @Test
  void aReplyThatIsNotHttpIsAFailure() throws IOException {
    try (ServerSocket receiver = listen()) {
      var outcome = post(receiver);
      try (Socket socket = receiver.accept()) {
        assertThat(socket.getInputStream().read()).isEqualTo('P');
        socket.getOutputStream().write("\033[2J what is this\r\n\r\n".getBytes(UTF_8));
        assertThat(outcome.join().error()).isNotEmpty().doesNotContain("\033");
      }
    }
  }

  @Test
  void pausesDoubleUpToFiveMinutes() {
    assertThat(
            IntStream.of(1, 2, 3, 9, 10, 1_000_000)
                .mapToLong(n -> Courier.pauseAfter(n).toSeconds()))
        .containsExactly(1L, 2L, 4L, 256L, 300L, 300L);
  }

  private static ServerSocket listen() throws IOException {
    ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    socket.setSoTimeout(60_000);
    return socket;
  }

  private static CompletableFuture<Sender.Outcome> post(ServerSocket receiver) {
    return sender.post(
        URI.create("http://127.0.0.1:" + receiver.getLocalPort()), Map.of(), "{}".getBytes(UTF_8));
  }
}

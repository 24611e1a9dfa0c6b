package io.moraine.server.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.AccessClient;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.PageRequest;
import io.moraine.server.http.Rest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Tests on a server that asks for tokens. Each makes principals of its own. */
abstract class SecuredCases {
  static final PageRequest PAGE = PageRequest.first(1000);

  final MoraineServer server;
  final MoraineClient admin;
  final AccessClient access;

  SecuredCases(MoraineServer server) {
    this.server = server;
    admin = Secured.admin(server);
    access = admin.access();
  }

  Socket unfinishedPost(String path, String headers, int bodyBytes) throws IOException {
    Socket socket = new Socket(server.url().getHost(), server.port());
    socket.setSoTimeout(60_000);
    socket
        .getOutputStream()
        .write(
            "POST %s HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: %d\r\n\r\n"
                .formatted(path, headers, bodyBytes)
                .getBytes(UTF_8));
    return socket;
  }

  static String statusOf(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9);
  }

  Rest as(String token) {
    return new Rest(server, "main", "", Map.of("Authorization", "Bearer " + token));
  }

  static void assertRefused(int status, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            MoraineException.class,
            refusal -> assertThat(refusal.status()).as(refusal.getMessage()).isEqualTo(status))
        .hasMessageContaining(words);
  }
}

package io.moraine.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.EventType;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ResetRequest;
import io.moraine.client.api.Webhook;
import io.moraine.client.api.WebhookDelivery;
import io.moraine.client.api.WebhookRequest;
import io.moraine.server.http.Rest;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Project;
import io.moraine.testkit.Receiver;
import io.moraine.testkit.Receiver.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server knows only the names in this test's hosts file, and all of them lead to loopback. */
class WebhooksIT {
  private static final String PASSWORD = "generated";

  private static MoraineServer server;
  private static MoraineClient client;
  private static Path hosts;
  private static Path keys;

  private final Receiver receiver = Receiver.start();
  private final CompletableFuture<Integer> heldAnswer = new CompletableFuture<>();

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    hosts =
        Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost hooks.test other.test\n");
    keys = folder.resolve("keys.p12");
    List<String> keytool =
        new ArrayList<>(
            List.of(
                Project.java().resolveSibling("keytool").toString(), "-keystore", keys.toString()));
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-storepass", PASSWORD));
    keytool.addAll(List.of("-dname", "CN=hooks.test", "-ext", "san=dns:hooks.test"));
    assertThat(ChildProcess.run(keytool, Map.of()).code()).isZero();
    server =
        MoraineServer.builder(folder.resolve("my ${data}"))
            .jvmOptions("-Djdk.net.hosts.file=" + hosts, "-Dsun.net.inetaddr.ttl=0")
            .jvmOptions(
                "-Djavax.net.ssl.trustStore=" + keys,
                "-Djavax.net.ssl.trustStorePassword=" + PASSWORD)
            .start();
    client = server.client();
  }

  @AfterAll
  static void stop() {
    server.stop();
    assertThat(server.output()).doesNotContain("whsec_", "\tat ", "ERROR");
  }

  @AfterEach
  void removeWebhooks() {
    MoraineClient.all(client.webhooks()::list)
        .toList()
        .forEach(hook -> client.webhooks().remove(hook.name()));
    heldAnswer.complete(200);
    receiver.close();
  }

  @Test
  void everyMoveOfABranchArrivesSignedAndInOrder() throws GeneralSecurityException {
    String secret = add("all", receiver.url("/in?key=a%20b"), "life", EventType.values()).secret();

    Rest life = Rest.onNewBranch(server, "life");
    String first = life.tip().id();
    life.fork("side").createTable("zürich");
    life.createTable("t");
    client.merge(MergeRequest.of("life-side", "life"));
    String merged = life.tip().id();
    client.reset(ResetRequest.of("life", first));
    client.deleteRef(RefType.BRANCH, "life");

    List<Request> requests = receiver.await(6);
    assertThat(requests)
        .map(request -> request.event().type().word())
        .containsExactly("create", "commit", "commit", "merge", "reset", "delete");
    assertThat(sequences(requests)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    assertThat(requests.get(4).event().data())
        .extracting("ref", "before", "commit")
        .containsExactly("life", merged, first);
    for (Request request : requests) {
      String id = request.headers().getFirst("webhook-id");
      String seconds = request.headers().getFirst("webhook-timestamp");
      assertThat(request.target()).isEqualTo("/in?key=a%20b");
      assertThat(id).isEqualTo(request.event().id());
      assertThat(Long.parseLong(seconds))
          .isBetween(request.event().timestamp().getEpochSecond(), Instant.now().getEpochSecond());
      assertThat(request.headers().getFirst("webhook-signature"))
          .isEqualTo("v1," + hmac(secret, id + "." + seconds + "." + request.body()));
    }
    assertThat(Rest.on(server, "main").get("/api/v1/webhooks").text())
        .contains("life")
        .doesNotContain("secret", secret);
  }

  @Test
  void onlyLaterEventsOfTheChosenKindsAndBranchesArrive() {
    Rest old = Rest.onNewBranch(server, "etl/old");
    Rest.onNewBranch(server, "etl/gone");
    client.deleteRef(RefType.BRANCH, "etl/gone");
    add("some", receiver.url(""), "etl/*", EventType.COMMIT);

    Rest.onNewBranch(server, "not-etl/a");
    // More unwanted moves than are read at once.
    for (int i = 0; i < 110; i++) {
      client.reset(ResetRequest.of("etl/old", "etl/old"));
    }
    old.createTable("t");
    receiver.await(1);
    Rest.onNewBranch(server, "etl/gone");

    assertThat(receiver.await(2))
        .map(request -> request.event().data())
        .extracting("ref", "sequence")
        .containsExactly(tuple("etl/old", 113L), tuple("etl/gone", 5L));
  }

  @Test
  void aRefusedEventHoldsUpOnlyItsBranchAndIsSentAgainUnchanged() {
    receiver.answer(request -> request.event().data().ref().equals("retry/bad") ? 500 : 204);
    add("retry", receiver.url("/"), "retry/*", EventType.COMMIT);
    Rest.onNewBranch(server, "retry/bad").createTable("t");
    Rest.onNewBranch(server, "retry/good").createTable("t");
    receiver.awaitThat(
        "a second attempt", () -> of("retry/good").size() == 2 && of("retry/bad").size() >= 2);

    assertThat(of("retry/bad")).map(Request::body).containsOnly(of("retry/bad").get(0).body());
    assertThat(client.webhooks().list(PageRequest.first(1)).items().get(0).retrying()).isEqualTo(1);

    receiver.answer(request -> 200);
    receiver.awaitThat("all four", () -> deliveries("retry").size() == 4);

    assertThat(sequences(of("retry/bad"))).isSorted().endsWith(2L, 3L);
    assertThat(deliveries("retry")).allMatch(delivery -> delivery.error() == null);
    assertThat(deliveries("retry").get(1).attempts()).isEqualTo(of("retry/bad").size() - 1);
  }

  @Test
  void aReceiverThatHangsHoldsUpNeitherCommitsNorOtherWebhooks() {
    receiver.answer(request -> request.target().equals("/slow") ? heldAnswer.join() : 200);
    add("slow", receiver.url("/slow"), "hang/*", EventType.CREATE, EventType.COMMIT);
    add("quick", receiver.url("/quick"), "hang/*", EventType.CREATE, EventType.COMMIT);

    for (int i = 0; i < 12; i++) {
      Rest.onNewBranch(server, "hang/" + i);
    }
    receiver.awaitThat("the quick one", () -> deliveries("quick").size() == 24);

    assertThat(deliveries("slow")).isEmpty();
    assertThat(receiver.await(24 + Courier.MAX_IN_FLIGHT)).hasSize(24 + Courier.MAX_IN_FLIGHT);
    heldAnswer.complete(200);
    receiver.awaitThat("the slow one", () -> deliveries("slow").size() == 24);
  }

  @Test
  void afterAKillOnlyTheEventInFlightIsRepeated() {
    add("removed", receiver.url("/removed"), "crash", EventType.values());
    client.webhooks().remove("removed");
    receiver.answer(request -> request.event().data().sequence() < 3 ? 200 : heldAnswer.join());
    add("crash", receiver.url("/"), "crash", EventType.values());
    Rest branch = Rest.onNewBranch(server, "crash");
    branch.createTable("a");
    branch.createTable("b");
    client.deleteRef(RefType.BRANCH, "crash");
    receiver.await(3);
    add("last", receiver.url("/last"), "none", EventType.MERGE);

    server.kill();
    receiver.answer(request -> 200);
    server.restart();

    List<Request> requests = receiver.await(6);
    assertThat(sequences(requests)).containsExactly(1L, 2L, 3L, 3L, 4L, 5L);
    assertThat(requests.get(3).body()).isEqualTo(requests.get(2).body());
    assertThat(MoraineClient.all(client.webhooks()::list))
        .map(Webhook::name)
        .containsExactly("crash", "last");
  }

  @Test
  void aRedirectIsAFailure() {
    receiver.answer(request -> 307);
    add("moved", receiver.url("/old"), "redirect", EventType.CREATE);
    client.createBranch("redirect", "main");

    assertThat(firstDelivery("moved").error())
        .isEqualTo("The receiver answered 307, and redirects are not followed");
    assertThat(receiver.requests()).map(Request::target).containsOnly("/old");
  }

  /** Were the guard broken, the wildcard address would reach only this test's receiver. */
  @Test
  void aNameIsCheckedAgainAtEachAttempt() throws IOException {
    String known = Files.readString(hosts);
    Files.writeString(hosts, known + "127.0.0.1 turncoat.test\n");
    add("turncoat", "http://turncoat.test:" + receiver.port(), "rebind", EventType.CREATE);
    Files.writeString(hosts, known + "0.0.0.0 turncoat.test\n");
    client.createBranch("rebind", "main");

    assertThat(firstDelivery("turncoat").error()).endsWith("0.0.0.0 is a wildcard address");
    assertThat(receiver.requests()).isEmpty();
  }

  @Test
  void aCertificateMustBeForTheNameInTheUrl() throws IOException, GeneralSecurityException {
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(
        KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    try (Receiver secure = Receiver.startSecure(tls)) {
      add("right", "https://hooks.test:" + secure.port(), "tls", EventType.CREATE);
      add("wrong", "https://other.test:" + secure.port(), "tls", EventType.CREATE);
      client.createBranch("tls", "main");

      assertThat(firstDelivery("right").error()).isNull();
      assertThat(firstDelivery("wrong").error()).contains("other.test");
      assertThat(secure.requests())
          .map(request -> request.headers().getFirst("Host"))
          .containsExactly("hooks.test:" + secure.port());
    }
  }

  /** No branch matches these, so nothing would be sent even if they were accepted. */
  @Test
  void refusals() {
    String url = receiver.url("/");
    add("taken", url, "none", EventType.MERGE);

    assertThatThrownBy(() -> add("a", "http://169.254.0.1/", "none", EventType.MERGE))
        .hasMessageContaining("link-local");
    assertThatThrownBy(() -> add("a", "http://typo.test/", "none", EventType.MERGE))
        .hasMessageContaining("typo.test has no address");
    assertThatThrownBy(() -> add("taken", url, "none", EventType.MERGE))
        .hasMessageContaining("already exists");
    assertThatThrownBy(() -> add("a b", url, "none", EventType.MERGE))
        .hasMessageContaining("not a valid name");
    assertThatThrownBy(() -> add("a", url, "none[12]", EventType.MERGE))
        .hasMessageContaining("No branch can match");
    assertThatThrownBy(() -> add("a", url, "none")).hasMessageContaining("at least one event");
    Rest.on(server, "main")
        .delete("/api/v1/webhooks?webhook=takne")
        .expectCode(404, "WEBHOOK_NOT_FOUND")
        .saying("takne");
    assertThat(MoraineClient.all(client.webhooks()::list)).hasSize(1);
  }

  private static Webhook add(String name, String url, String branch, EventType... events) {
    return client.webhooks().add(new WebhookRequest(name, url, branch, List.of(events)));
  }

  private static List<WebhookDelivery> deliveries(String name) {
    return client.webhooks().deliveries(name, PageRequest.first(100)).items();
  }

  private WebhookDelivery firstDelivery(String name) {
    receiver.awaitThat("an attempt", () -> !deliveries(name).isEmpty());
    return deliveries(name).get(0);
  }

  private List<Request> of(String ref) {
    return receiver.requests().stream()
        .filter(request -> request.event().data().ref().equals(ref))
        .toList();
  }

  private static List<Long> sequences(List<Request> requests) {
    return requests.stream().map(request -> request.event().data().sequence()).toList();
  }

  /** HMAC by its definition, so as to share no code with the server. */
  private static String hmac(String secret, String signed) throws GeneralSecurityException {
    byte[] key = Arrays.copyOf(Base64.getDecoder().decode(secret.replace("whsec_", "")), 64);
    byte[] digest = signed.getBytes(UTF_8);
    for (int pad : new int[] {0x36, 0x5c}) {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      for (byte each : key) {
        sha.update((byte) (each ^ pad));
      }
      digest = sha.digest(digest);
    }
    return Base64.getEncoder().encodeToString(digest);
  }
}

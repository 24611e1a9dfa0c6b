package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.moraine.client.api.RefType;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Whole conversations with the packaged server, each on a branch point that all share. */
@ExtendWith(LentServers.class)
class CommandsIT {
  private static MoraineServer server;
  private static String start;

  @TempDir Path state;
  private Shell shell;

  @BeforeAll
  static void borrowServer(MoraineServer lent) throws IOException {
    server = lent;
    try (var main = new Engine(server, "main")) {
      main.createNamespace("sales");
      main.create("sales.orders");
      main.create("sales.returns");
      main.append("sales.orders", 1200);
    }
    start = server.client().commit("main").id();
  }

  @BeforeEach
  void returnToTheStart() {
    LentServers.reset(server, start);
    shell = new Shell(server.url(), state);
  }

  @Test
  void writeAuditPublish() throws IOException {
    shell.run("switch -c etl/daily");
    try (var etl = new Engine(server, "etl/daily")) {
      etl.append("sales.orders", 300);
      etl.table("sales.orders").updateSchema().addColumn("note", Types.StringType.get()).commit();
      etl.create("sales.customers");
      etl.append("sales.customers", 1);
    }
    shell.run("status");
    shell.run("tables");
    shell.run("tables --ref main");
    shell.run("diff main");
    shell.run("log main..HEAD --oneline");
    shell.run("merge etl/daily");
    shell.run("merge HEAD --into main --dry-run -d");
    shell.run("merge HEAD --into main -d -m", "Publish the day\n\nAudited.");
    shell.run("status");
    shell.run("log --graph --oneline");
    shell.run("log --graph -n 2");
    shell.run("log --table sales.orders --oneline");
    shell.run("show --stat");
    shell.run("reflog etl/daily");
    shell.run("reset HEAD~1");
    shell.run("reset HEAD");
    shell.run("reflog -n 2");

    Transcripts.check("publish", shell.transcript());
  }

  @Test
  void branchesAndTags() {
    shell.run("switch -");
    shell.run("branch dev");
    shell.run("branch old HEAD~2");
    shell.run("branch dev");
    shell.run("branch", "two words");
    shell.run("tag v1");
    shell.run("switch dve");
    shell.run("switch old");
    shell.run("branch");
    shell.run("tag");
    shell.run("status");
    shell.run("--ref dev log --oneline -n 3");
    shell.run("switch v1");
    shell.run("reset HEAD~1");
    shell.run("switch -");
    shell.run("branch -d old");
    shell.run("branch -d main");
    shell.run("branch -d v1");
    shell.run("tag -d v1");
    shell.run("switch main~1");
    shell.run("status");
    shell.run("switch dev");
    server.client().deleteRef(RefType.BRANCH, "dev");
    shell.run("tables");
    shell.run("switch main");
    shell.export("MORAINE_REF", "main~1").run("switch -c next");
    shell.run("status");

    Transcripts.check("refs", shell.transcript());
  }

  @Test
  void tablesAndTheirChanges() throws IOException {
    shell.run("switch -c edit");
    try (var edit = new Engine(server, "edit")) {
      var orders = edit.table("sales.orders");
      orders.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
      edit.append("sales.orders", 7);
      orders.refresh();
      orders.updateSchema().renameColumn("amount", "total").commit();
      orders.updateSpec().addField(Expressions.month("day")).commit();
      orders.replaceSortOrder().asc("id").commit();
      orders.updateProperties().set("owner", "finance").commit();
      orders.manageSnapshots().createTag("audited", orders.currentSnapshot().snapshotId()).commit();
      edit.catalog()
          .renameTable(TableIdentifier.parse("sales.orders"), TableIdentifier.parse("sales.sold"));
      edit.catalog().dropTable(TableIdentifier.parse("sales.returns"), false);
      edit.createView("sales.ids", "SELECT id\nFROM sales.sold");
    }
    shell.run("tables sales");
    shell.run("tables sails");
    shell.run("tables --ref main~4");
    shell.run("describe sales.sold");
    shell.run("describe sales.ids");
    shell.run("describe sales.returns@main");
    shell.run("describe sales.sodl");
    shell.run("diff main edit");
    shell.run("diff main...edit --stat");
    shell.run("diff main edit --table sales.returns --stat");
    shell.run("diff edit...main");
    shell.run("show main");
    shell.run("show main~4");
    shell.run("log --table sales.sold --oneline");
    shell.run("log --table sales.sold --graph");
    shell.run("log -n 0");

    Transcripts.check("tables", shell.transcript());
  }

  @Test
  void conflicts() throws IOException {
    shell.run("branch rival");
    for (String branch : List.of("main", "rival")) {
      try (var engine = new Engine(server, branch)) {
        engine.table("sales.orders").updateProperties().set("owner", branch).commit();
        engine.create("sales.new");
      }
    }
    shell.run("status --ref rival");
    shell.run("merge rival -d");
    shell.run("merge rival --ours sales.new --theirs sales.new");
    shell.run("merge rival --expected-target", start);
    shell.run("merge rival --expected-source", start);
    shell.run("reset main~1 --expected", start);
    shell.run("merge rival~1 -d");
    shell.run("merge main --into rival -d");
    shell.run("merge rival --theirs sales.orders --ours sales.new");
    shell.run("merge rival");
    shell.run("log --graph --oneline -n 6");

    Transcripts.check("conflicts", shell.transcript());
  }

  @Test
  void keepsASourceThatMovesBeforeItIsDeleted() throws IOException {
    shell.run("branch busy");
    HttpServer relay =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    try (var busy = new Engine(server, "busy")) {
      busy.append("sales.orders", 1);
      relay.createContext(
          "/",
          exchange -> {
            if (exchange.getRequestMethod().equals("DELETE")) {
              busy.append("sales.orders", 2);
            }
            forward(exchange);
          });
      relay.start();
      shell.export("MORAINE_URL", "http://localhost:" + relay.getAddress().getPort());
      shell.run("merge busy -d");
      shell.run("log main..busy --oneline");
    } finally {
      relay.stop(0);
    }

    Transcripts.check("moved-source", shell.transcript());
  }

  private static void forward(HttpExchange exchange) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(server.url().resolve(exchange.getRequestURI()))
            .header("Content-Type", "application/json")
            .method(
                exchange.getRequestMethod(),
                BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()))
            .build();
    HttpResponse<byte[]> reply =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .build()
            .sendAsync(request, BodyHandlers.ofByteArray())
            .join();
    exchange.sendResponseHeaders(reply.statusCode(), reply.body().length);
    exchange.getResponseBody().write(reply.body());
    exchange.close();
  }

  @Test
  void json() throws IOException {
    shell.run("--json branch work");
    try (var work = new Engine(server, "work")) {
      work.append("sales.returns", 5);
    }
    shell.run("branch --json");
    shell.run("status --ref work --json");
    shell.run("log work -n 1 --json");
    shell.run("merge work -d --json");
    shell.run("tag --json");
    shell.run("show mian --json");
    Transcripts.check("json", shell.transcript());

    assertThat(shell.json("diff main~1 main").at("/items/0/data/rowsAdded").asInt()).isEqualTo(5);
    assertThat(shell.json("show").at("/commit/parents")).hasSize(2);
    assertThat(shell.json("tables").at("/0/rows").asInt()).isEqualTo(1200);
    assertThat(shell.json("describe sales.orders").at("/columns")).hasSize(3);
    assertThat(shell.json("switch main").at("/type").asText()).isEqualTo("branch");
    assertThat(shell.json("reset " + start).at("/after").asText()).isEqualTo(start);
    assertThat(shell.json("reflog").at("/0/operation").asText()).isEqualTo("reset");
  }

  @Test
  void otherPeoplesTextStaysText() throws IOException {
    String branch = "größe;$(id)'";
    shell.export("MORAINE_AUTHOR", "rôle\u202e").run("switch -c", branch);
    try (var engine = new Engine(server, branch)) {
      engine.table("sales.orders").updateProperties().set("k", "\033]0;title\007").commit();
    }
    shell.run("diff main");
    shell.run("merge", branch);
    shell.run("merge HEAD --into main -m", "@file ${sys:user.home} %s \033[2J\u009b");
    shell.run("show main --stat");
    shell.run("branch -d", branch);
    shell.run("switch", "no\033[2J");

    String transcript = shell.transcript();
    assertThat(transcript).doesNotContain("\033", "\007", "\u009b", "\u202e");
    Transcripts.check("hostile", transcript);
  }

  @Test
  void colours() {
    assertThat(shell.coloured().run("branch").out()).startsWith("* \033[1;32mmain\033[m  \033[33m");
    assertThat(shell.run("branch --json").out()).doesNotContain("\033");
  }

  @Test
  void completesNamesFromTheServer() {
    shell.run("branch marsh");
    shell.run("tag march");

    assertThat(shell.run("__complete -- merge mar").out()).isEqualTo("march\nmarsh\n");
    assertThat(shell.run("__complete -- merge x --into=mar").out()).isEqualTo("marsh\n");
    assertThat(shell.run("__complete -- log --table sales.o").out()).isEqualTo("sales.orders\n");
    assertThat(shell.run("__complete -- --ref main~2 describe s").out())
        .isEqualTo("sales.orders\n");
  }

  @Test
  void remembersARefForEachServer() throws IOException {
    shell.run("switch -c here");
    int closedPort;
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closedPort = socket.getLocalPort();
    }

    assertThat(shell.run("status --url http://localhost:" + server.port() + "/").out())
        .startsWith("On branch here\n");
    assertThat(shell.run("status --url " + server.icebergUrl()).err())
        .contains("did not answer as a Moraine server does");
    assertThat(shell.run("status --url http://127.0.0.1:" + closedPort))
        .isEqualTo(
            new Exit(
                1,
                "",
                """
                error: Cannot reach Moraine at http://127.0.0.1:%d: Connection refused
                hint: Start a server with `moraine serve`, or check the URL.
                """
                    .formatted(closedPort)));
  }
}

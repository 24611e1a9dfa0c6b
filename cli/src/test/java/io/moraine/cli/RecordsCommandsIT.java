package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PolicyRequest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Receiver;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that show what the server's database holds: webhooks and check runs. */
class RecordsCommandsIT {
  private static MoraineServer server;

  private Shell shell;

  @BeforeAll
  static void startServer(@TempDir Path data) {
    server = MoraineServer.start(data);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @BeforeEach
  void openShell(@TempDir Path state) {
    shell = new Shell(server.url(), state);
  }

  @Test
  void webhooks() {
    try (Receiver receiver = Receiver.start()) {
      receiver.answer(request -> request.target().equals("/broken") ? 503 : 200);
      shell.run("webhook list");
      shell.run("webhook add log --branch etl/*", receiver.url("/log"));
      shell.run("webhook add broken --event create,delete --event reset", receiver.url("/broken"));
      shell.run("webhook add log", receiver.url("/again"));
      shell.run("webhook add other --event push", receiver.url("/"));
      shell.run("webhook add other example.com/lake");
      shell.run("branch etl/may");
      shell.run("namespace create sales --ref etl/may");
      receiver.awaitThat("both attempts", () -> wasTried("log") && wasTried("broken"));
      shell.run("webhook list");
      shell.run("webhook deliveries log");
      shell.run("webhook deliveries log --json");
      shell.run("webhook deliveries broken");
      shell.run("webhook remove brokn");
      shell.run("webhook remove broken");
      shell.run("webhook list --json");
      shell.run("webhook remove log");
    }

    Transcripts.check(
        "webhook",
        shell
            .transcript()
            .replaceAll("whsec_\\S{44}", "<secret>")
            .replaceAll("\\d+ attempts? failed", "<n> attempts failed"));
  }

  @Test
  void checkRuns() {
    MoraineClient client = server.client();
    client
        .policies()
        .apply(
            PolicyRequest.of(
                "branches: {main: {checks: [{name: dbt, external: true}, {name: soda, external:"
                    + " true}]}}"));
    shell.run("branch audited");
    shell.run("namespace create web --ref audited");
    String preview = client.audit(MergeRequest.of("audited", "main")).preview();
    shell.run("check report dbt --failed --preview", preview);
    shell.run("show", preview);
    shell.run("check report dbt --passed --preview", preview);
    shell.run("check report soda --passed --preview", preview);
    shell.run("merge audited");
    shell.run("show");
    shell.run("check runs");
    shell.run("check runs mian");

    Transcripts.check("check-runs", shell.transcript());
    assertThat(shell.json("show").path("checks").findValuesAsText("name"))
        .containsExactly("dbt", "soda");
    assertThat(shell.json("check runs -n 1").at("/0/outcome").asText()).isEqualTo("published");
  }

  private static boolean wasTried(String webhook) {
    return !server.client().webhooks().deliveries(webhook, PageRequest.first(1)).items().isEmpty();
  }
}

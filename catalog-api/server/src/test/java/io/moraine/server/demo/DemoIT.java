package io.moraine.server.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.Entry;
import io.moraine.client.api.PolicyRequest;
import io.moraine.format.storage.LocalFileIO;
import io.moraine.server.http.Rest;
import io.moraine.server.startup.ServerJar;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Project;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  private static final Pattern SERVING = Pattern.compile("Serving on (\\S+) until");

  @TempDir Path folder;

  @Test
  void publishesOneMoreAuditedDayOnEachRunEvenAfterBeingKilledHalfway() {
    Map<String, Long> first;
    try (ChildProcess demo = startDemo()) {
      MoraineClient client = awaitEnd(demo);
      first = rows(client, "main");

      assertThat(first).containsEntry("sales.daily_revenue", 2L).hasSize(3);
      assertFiguresAreTrue(demo.out(), client, "demo/2026-03-02");
      assertThat(demo.out())
          .containsSubsequence("WRITE", "AUDIT", "FAIL", "refused", "FIX", "PUBLISH", "ok")
          .contains("export MORAINE_URL=", "cache-enabled=false", "load_catalog(");
      assertThat(demo.out().contains("in the web UI: http://"))
          .isEqualTo(Files.exists(Project.root().resolve("catalog-api/server/target/classes/ui")));
      assertThat(demo.out().substring(demo.out().indexOf("FIX"))).doesNotContain("FAIL");
      assertThat(client.policies().protection("main").directWrites()).isFalse();
      assertThat(demo.out())
          .containsPattern("FAIL +positive-amounts +5 ")
          .containsPattern("FAIL +known-customers +5 ");
      assertThat(demo.terminate().err()).isEmpty();
    }

    try (ChildProcess killed = startDemo()) {
      killed.await("the bad rows to be on the branch", () -> killed.out().contains("rows in"));
    }

    try (ChildProcess demo = startDemo()) {
      MoraineClient client = awaitEnd(demo);
      // On a fast machine the killed run may have got as far as its merge.
      long days = rows(client, "main").get("sales.daily_revenue");

      assertThat(client.policies().get().version()).isEqualTo(1);
      assertThat(days).isBetween(3L, 4L);
      assertThat(rows(client, "main~" + (days - 2))).isEqualTo(first);
      assertFiguresAreTrue(demo.out(), client, "demo/2026-03-0" + days);
      assertThat(demo.terminate().err()).isEmpty();
    }
  }

  /** Each obstacle is looked for before the earlier ones, so one catalog can gather them all. */
  @Test
  void leavesSomeoneElsesTablesAndPolicyAlone() {
    try (MoraineServer server = MoraineServer.start(folder)) {
      Map<String, String> connection =
          Map.of("uri", server.icebergUrl().toString(), "io-impl", LocalFileIO.class.getName());
      Story story =
          new Story(server.client(), revision -> Sales.connect(connection, revision), System.out);
      Rest main = Rest.on(server, "main");

      main.createNamespace("stock");
      assertThatThrownBy(story::play)
          .hasMessage("main has other data, whose writers its policy would stop");

      server
          .client()
          .policies()
          .apply(PolicyRequest.of("branches: {prod: {direct-writes: false}}"));
      assertThatThrownBy(story::play).hasMessage("this catalog has a policy of its own");

      main.createNamespace("sales");
    }

    try (ChildProcess demo = startDemo()) {
      Exit exit = demo.awaitExit();

      assertThat(exit.code()).isEqualTo(1);
      assertThat(exit.err().lines())
          .containsExactly(
              "error: The demo stopped: this catalog has a namespace sales of its own",
              "hint: To start afresh, give --data a folder that is empty. This one was %s."
                  .formatted(folder));
    }
  }

  private static void assertFiguresAreTrue(String told, MoraineClient client, String branch) {
    Map<String, Long> before = rows(client, "main~1");
    rows(client, "main")
        .forEach(
            (table, count) ->
                assertThat(told)
                    .containsPattern(
                        String.format(
                            Locale.ROOT, "%s +%,d +%,d\n", table, before.get(table), count)));
    assertThat(told).contains(client.ref("main").commit().substring(0, 12));
    assertThat(client.commit("main").parents()).hasSize(2).endsWith(client.ref(branch).commit());
    assertThat(rows(client, branch + "~2").get("sales.orders"))
        .as("orders before the fix")
        .isGreaterThan(rows(client, "main").get("sales.orders"));
  }

  private static Map<String, Long> rows(MoraineClient client, String revision) {
    return MoraineClient.all(page -> client.entries(revision, page))
        .filter(entry -> entry.kind().equals("table"))
        .collect(Collectors.toMap(Entry::name, Entry::rows));
  }

  private static MoraineClient awaitEnd(ChildProcess demo) {
    demo.await("the story to end", () -> SERVING.matcher(demo.out()).find());
    String url = SERVING.matcher(demo.out()).results().findFirst().orElseThrow().group(1);
    return MoraineClient.of(URI.create(url));
  }

  private ChildProcess startDemo() {
    return ServerJar.start(Map.of(), "demo", "--port", "0", "--data", folder.toString());
  }
}

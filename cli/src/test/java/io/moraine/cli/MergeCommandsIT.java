package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Merges inside tables, and the commands on the same engine. Each starts with orders 1 and 2. */
@ExtendWith(LentServers.class)
class MergeCommandsIT {
  private static MoraineServer server;
  private static String start;

  private Shell shell;
  private Engine main;
  private Engine etl;
  private DailyTable orders;
  private DailyTable etlOrders;

  @BeforeAll
  static void borrowServer(MoraineServer lent) throws IOException {
    server = lent;
    try (var engine = new Engine(server, "main")) {
      engine.createNamespace("sales");
      new DailyTable(engine, "sales.rates").create();
      var table = new DailyTable(engine, "sales.orders");
      table.create();
      table.append(1, 1, 2);
    }
    start = server.client().commit("main").id();
  }

  @BeforeEach
  void fork(@TempDir Path state) {
    server.client().createBranch("etl", "main");
    shell = new Shell(server.url(), state);
    main = new Engine(server, "main");
    etl = new Engine(server, "etl");
    orders = new DailyTable(main, "sales.orders");
    etlOrders = new DailyTable(etl, "sales.orders");
  }

  @AfterEach
  void returnToTheStart() throws IOException {
    main.close();
    etl.close();
    LentServers.reset(server, start);
  }

  @Test
  void isolation() {
    etlOrders.overwrite(1, 3);
    new DailyTable(etl, "sales.rates").append(1, 1);
    orders.append(1, 4);

    shell.run("merge etl --dry-run");
    shell.run("merge etl --isolation table");
    shell.run("merge etl --isolation serializable");
    shell.run("merge etl --isolation snapshot --dry-run");
    shell.run("merge etl --isolation snapshot");

    Transcripts.check("merge-isolation", shell.transcript());
    assertThat(orders.ids()).containsExactly(3L, 4L);
  }

  @Test
  void whatMetadataCannotShow() {
    etlOrders.append(2, 3);
    orders.append(2, 4);
    new DailyTable(main, "sales.rates").append(1, 1);

    shell.run("merge etl --dry-run");
    shell.run("merge etl --replaces", "sales.orders:day = '2026-05-02'");
    shell.run("merge etl --replaces sales.orders --require-unchanged sales.rates");
    shell.run("merge etl --replaces sales.orders:dya=1");
    shell.run("merge etl --replaces sales.orders:");
    shell.run("merge etl --replaces sales.`a:b`:id=1");
    shell.run("merge etl --replaces", "sales.orders:day IN ('2026-05-03') AND id > 0");

    Transcripts.check("merge-declarations", shell.transcript());
    assertThat(orders.ids()).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void revert() {
    etlOrders.append(2, 3);
    new DailyTable(etl, "sales.rates").append(1, 1);
    shell.run("merge etl");
    orders.append(3, 4);
    shell.run("revert HEAD~1 --dry-run");
    shell.run("revert HEAD~1");
    shell.run("revert HEAD~2");
    assertThat(orders.ids()).containsExactly(1L, 2L, 4L);

    orders.overwrite(3, 5);
    shell.run("revert HEAD~2");
    shell.run("revert HEAD~2 --theirs sales.orders -m", "Back to the second");
    shell.run("revert main --ref etl");
    shell.run("log --oneline -n 4");

    Transcripts.check("revert", shell.transcript());
    assertThat(orders.ids()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void cherryPick() {
    etlOrders.append(2, 3);
    etlOrders.overwrite(2, 4);
    etlOrders.append(3, 5);

    shell.run("cherry-pick etl --dry-run");
    shell.run("cherry-pick etl");
    shell.run("cherry-pick etl");
    assertThat(orders.ids()).containsExactly(1L, 2L, 5L);
    shell.run("cherry-pick etl~1");
    shell.run("merge etl");
    shell.run("cherry-pick main --ref etl");

    Transcripts.check("cherry-pick", shell.transcript());
    assertThat(orders.ids()).containsExactly(1L, 2L, 4L, 5L);
  }

  @Test
  void rebase() {
    etlOrders.append(2, 3);
    etlOrders.overwrite(1, 4);
    orders.append(1, 5);

    shell.run("switch etl");
    shell.run("rebase main");
    shell.run("rebase main --isolation snapshot --dry-run");
    shell.run("rebase main --isolation snapshot");
    shell.run("rebase main");
    shell.run("log --graph --oneline -n 4");

    Transcripts.check("rebase", shell.transcript());
    assertThat(etlOrders.ids()).containsExactly(3L, 4L, 5L);
  }

  @Test
  void restore() {
    orders.append(2, 3);
    orders.drop();
    new DailyTable(main, "sales.later").create();

    shell.run("restore --from HEAD~2");
    shell.run("restore sales.orders --all --from HEAD~2");
    shell.run("restore sales.orders");
    shell.run("restore sales.odrers --from HEAD~2");
    shell.run("restore sales.orders --from HEAD~2");
    assertThat(orders.ids()).containsExactly(1L, 2L, 3L);
    shell.run("restore --all --from etl --dry-run");
    shell.run("restore --all --from etl --expected-target", start);
    shell.run("restore --all --from etl --json -m", "Roll back");
    shell.run("restore --all --from HEAD");
    shell.run("log --oneline -n 3");

    Transcripts.check("restore", shell.transcript());
    assertThat(orders.ids()).containsExactly(1L, 2L);
  }

  @Test
  void json() {
    etlOrders.overwrite(1, 3);
    orders.overwrite(1, 4);

    assertThat(shell.json("cherry-pick etl").at("/conflicts/0/rule").asText()).isEqualTo("file");
    assertThat(shell.json("revert HEAD").at("/entries/0/action").asText()).isEqualTo("reverted");
    assertThat(shell.json("rebase main~2 --ref etl").at("/outcome").asText())
        .isEqualTo("unchanged");
  }
}

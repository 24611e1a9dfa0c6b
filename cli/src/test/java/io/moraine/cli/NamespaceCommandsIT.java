package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code moraine namespace}. */
@ExtendWith(LentServers.class)
class NamespaceCommandsIT {
  private Shell shell;
  private Engine main;

  @BeforeEach
  void connect(MoraineServer server, @TempDir Path state) {
    shell = new Shell(server.url(), state);
    main = new Engine(server, "main");
  }

  @AfterEach
  void disconnect() throws IOException {
    main.close();
  }

  @Test
  void aNamespaceFromCreateToDrop() {
    shell.run("namespace create shop.eu --property owner=ines --property team=red");
    shell.run("namespace create shop.eu");
    shell.run("namespace create shop.eu --if-not-exists");
    shell.run("namespace alter shop.eu --property owner=ada --unset team");
    shell.run("namespace alter shop.eu --property owner=ada");
    shell.run("namespace alter shop.eu --unset team");
    shell.run("namespace alter shop.ue --unset team");
    shell.run("table create shop.eu.orders", "id long");
    shell.run("namespace drop shop");
    shell.run("namespace rename shop shop.old");
    shell.run("namespace rename shop.eu shop");
    shell.run("namespace rename shop archive.shop");
    shell.run("namespace list");
    shell.run("namespace describe archive.shop.eu");
    shell.run("namespace describe shop --ref main~1 --json");
    shell.run("__complete -- table alter archive.shop.eu.orders --drop", "");
    shell.run("__complete -- namespace drop archive.");
    shell.run("table drop archive.shop.eu.orders");
    String hint = shell.run("namespace drop archive.shop.eu").err();
    shell.run("namespace drop archive.shop.eu");
    shell.run("namespace drop archive.shop.eu --if-exists");
    shell.run(hint.substring(hint.indexOf("revert")).strip());

    Transcripts.check("namespace", shell.transcript());
  }

  @Test
  void aRenamedNamespaceMergesWithRowsButNotWithANewTable() {
    shell.succeed("table create s.t", "id int");
    shell.succeed("branch etl");
    shell.succeed("namespace rename s r --ref etl");
    ParquetRows.append(main.table("s.t"), 1);
    shell.succeed("table create s.late", "id int");

    assertThat(shell.run("merge etl --into main").err()).contains("holds the table s.late");
    shell.succeed("table rename s.late r.late");
    shell.succeed("merge etl --into main");
    assertThat(ParquetRows.read(main.table("r.t"))).containsExactly("id=1");
    assertThat(shell.succeed("namespace list").out()).isEqualTo("r\n");
  }
}

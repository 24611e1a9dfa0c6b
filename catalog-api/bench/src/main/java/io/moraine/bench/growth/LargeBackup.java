package io.moraine.bench.growth;

import io.moraine.bench.RestTables;
import io.moraine.bench.Run;
import io.moraine.bench.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Times the backup and the restore of a million tables, as whole commands. */
public final class LargeBackup {
  private static final int TABLES = 1_000_000;

  private LargeBackup() {}

  public static void measure(ServerProcess server, Path data, Path launcher)
      throws IOException, InterruptedException {
    var tables = new RestTables(server.http(), "main");
    tables.createNamespace();
    tables.create(0, 1);
    server.stop();
    try (Filler filler = new Filler(data)) {
      filler.addTables(1, TABLES);
    }
    server.start();

    String moraine = launcher.toString();
    String url = server.http().server().toString();
    Path file = data.resolve("lake.backup");
    Run backup = Run.of(List.of(moraine, "--url", url, "admin", "backup", file.toString()));
    System.out.printf(Locale.ROOT, "Backup of %,d MiB: %s%n", Files.size(file) >> 20, backup);
    String copy = data.resolve("restored").toString();
    System.out.println(
        "Restore: "
            + Run.of(List.of(moraine, "admin", "restore", file.toString(), "--data", copy)));
  }
}

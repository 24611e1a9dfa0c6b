package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.folder.FolderImport;
import io.moraine.format.folder.HiveFolder;
import io.moraine.format.folder.ImportRequest;
import io.moraine.format.folder.ImportResult;
import io.moraine.format.folder.SourceFolder;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code moraine import parquet} into a table that an earlier import made. */
class ImportParquetAgainIT {
  private static final String PARQUET = "parquet";
  private static final TableIdentifier NAME = TableIdentifier.of("a", "t");

  @RegisterExtension final ImportLake lake = new ImportLake();

  @Test
  void laterImportsLeaveTheTablesOwnChangesAlone() throws IOException {
    Path first = lake.parquet("p=1/a", "select 1 as id, 'one' as name, 0 as old");
    lake.parquet("p=2/a", "select 2 as id, 'two' as name, 0 as old");
    lake.imported(PARQUET);
    Files.setLastModifiedTime(first, FileTime.fromMillis(0));
    lake.assertUpToDate(PARQUET);
    lake.load("id,name,p\n20,mine,2\n", "--mode", "overwrite-partitions");
    lake.run("table alter a.t --rename name=label --drop old --partition-by none");
    lake.compact();
    lake.run("expire a.t --older-than 0");
    lake.assertUpToDate(PARQUET);

    Path third = lake.parquet("p=3/a", "select 3 as id, 'three' as name, 0 as old");
    lake.imported(PARQUET);
    assertThat(lake.rows()).containsExactly("id,label,p", "1,one,1", "20,mine,2", "3,three,3");
    lake.run("revert", lake.branch);
    assertThat(lake.rows()).hasSize(3);
    lake.imported(PARQUET);

    lake.parquet("p=3/a", "select 4 as id, 'THREE' as name, 0 as old");
    assertThat(lake.refusal(PARQUET, "--skip-unreadable")).contains("p=3/a: it has changed");
    Files.move(third, third.resolveSibling("b"));
    Path away = Files.move(first, lake.source.resolve("_away"));
    assertThat(lake.refusal(PARQUET))
        .contains("p=1/a: the source has removed it, and the table has rewritten or deleted it");
    lake.imported(PARQUET, "--forget-missing");
    lake.assertUpToDate(PARQUET);
    Files.move(away, first);
    lake.assertUpToDate(PARQUET);
    assertThat(lake.rows()).containsExactly("id,label,p", "1,one,1", "20,mine,2", "4,THREE,3");
  }

  @Test
  void noFileLandsTwiceThroughARaceOrAMerge() throws IOException {
    lake.parquet("p=1/a", "select 1 as id");
    lake.imported(PARQUET);
    lake.run("table alter a.t --key", "id, p");
    lake.run("branch rival");
    lake.run("branch loaded");
    lake.parquet("p=2/a", "select 2 as id");
    var rival =
        new FolderImport.Progress() {
          @Override
          public void footersRead(int done, int total) {}

          @Override
          public void committing() {
            lake.imported(PARQUET);
          }
        };

    ImportResult result;
    try (RESTCatalog catalog = lake.catalog();
        SourceFolder folder = SourceFolder.open(lake.source.toString(), Map.of())) {
      result =
          FolderImport.run(
              catalog,
              NAME,
              HiveFolder.read(folder, HiveFolder.PlainFolders.REFUSE),
              new ImportRequest(Map.of(), null, Set.of()),
              rival);
    }

    assertThat(result.hasChanges()).isFalse();
    assertThat(lake.rows()).containsExactly("id,p", "1,1", "2,2");
    lake.imported(PARQUET, "--ref", "rival");
    assertThat(lake.shell.run("merge rival --into", lake.branch).output())
        .contains("moraine.import.files");
    lake.load("id,p\n2,2\n", "--ref", "loaded");
    assertThat(lake.shell.run("merge loaded --into", lake.branch).output())
        .contains("Both sides added a row with the key id=2, p=2");
    lake.run("revert loaded --ref loaded");
    lake.load("id,p\n2,3\n", "--ref", "loaded");
    lake.run("merge --into loaded", lake.branch);
    assertThat(lake.imported(PARQUET, "--ref", "loaded")).contains("up to date");
    lake.parquet("p=4/a", "select null::int as id");
    assertThat(lake.refusal(PARQUET)).contains("it may have nulls in id, which the table requires");
  }

  @Test
  void collectionKeepsTheSourceAndWhatTheNextImportNeeds(@TempDir Path data) throws IOException {
    lake.parquet("p=1/a", "select 1 as id");
    lake.text("_SUCCESS", "");
    // Without a grace period, a collection would fail the writes of other tests.
    try (var own =
        MoraineServer.builder(data).flags("--allow-location", lake.source.toString()).start()) {
      lake.server = own;
      lake.branch = "main";
      lake.shell = new Shell(own.url(), data.resolve("state"));
      lake.imported(PARQUET);
      lake.parquet("p=1/b", "select 2 as id");
      Map<Path, String> before = states(lake.source);
      lake.imported(PARQUET);
      lake.compact();
      lake.run("expire a.t --older-than 0");
      lake.run("gc --retain 0 --grace 0");

      assertThat(ledgers(data)).hasSize(1);
      lake.assertUpToDate(PARQUET);
      assertThat(lake.rows()).containsExactly("id,p", "1,1", "2,1");
      lake.run("admin verify");
      lake.run("table drop a.t");
      lake.run("gc --retain 0 --grace 0");
      assertThat(ledgers(data)).isEmpty();
      assertThat(states(lake.source)).isEqualTo(before);
    }
  }

  private static List<Path> ledgers(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.getFileName().toString().startsWith("import-")).toList();
    }
  }

  private static Map<Path, String> states(Path folder) throws IOException {
    Map<Path, String> states = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        states.put(file, Files.size(file) + " " + Files.getLastModifiedTime(file));
      }
    }
    return states;
  }
}

package io.moraine.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * Times the diff and the merge of two branches that have each appended to ten tables of their own.
 */
public final class TwoSides {
  /** The tables that it needs, from its first on. Their appends have real manifests. */
  public static final int TABLES = 20;

  private static final int WARM_UPS = 150;
  private static final int ROUNDS = 11;

  private final Branching api;
  private final Map<String, String> io;
  private final int firstTable;
  private final String name = "b" + UUID.randomUUID().toString().substring(0, 8) + "_";
  private final Timings diffs = new Timings();
  private final Timings merges = new Timings();

  public TwoSides(Branching api, Map<String, String> io, int firstTable) {
    this.api = api;
    this.io = io;
    this.firstTable = firstTable;
  }

  /** Each timed round has new changes, so that nothing can be remembered from an earlier one. */
  public TwoSides run() {
    diverge("warm");
    String left = api.head(name + "warm_left");
    String right = api.head(name + "warm_right");
    for (int i = 0; i < WARM_UPS; i++) {
      api.create(name + "warm" + i, name + "warm_left", left);
      api.diff(name + "warm" + i, name + "warm_right");
      api.merge(name + "warm_right", right, name + "warm" + i, left);
    }
    IntStream.range(0, ROUNDS).forEach(round -> diverge("round" + round));
    IntStream.range(0, ROUNDS)
        .forEach(
            round -> time(name + "round" + round + "_left", name + "round" + round + "_right"));
    return this;
  }

  public Timings diffs() {
    return diffs;
  }

  public Timings merges() {
    return merges;
  }

  private void time(String left, String right) {
    String leftHead = api.head(left);
    String rightHead = api.head(right);
    int differing = diffs.time(() -> api.diff(left, right));
    merges.run(() -> api.merge(right, rightHead, left, leftHead));
    if (differing != TABLES || api.diff("main", left) != TABLES) {
      throw new IllegalStateException("The diff or the merge missed a table");
    }
  }

  private void diverge(String round) {
    append(name + round + "_left", firstTable);
    append(name + round + "_right", firstTable + TABLES / 2);
  }

  private void append(String branch, int first) {
    api.create(branch, "main", api.head("main"));
    Map<String, String> settings = new HashMap<>(io);
    settings.putAll(api.clientSettings(branch));
    try (RESTCatalog catalog = Catalogs.connect(settings)) {
      for (int index = first; index < first + TABLES / 2; index++) {
        Table table =
            catalog.loadTable(TableIdentifier.of(RestTables.NAMESPACE, RestTables.nameOf(index)));
        table
            .newFastAppend()
            .appendFile(
                DataFiles.builder(table.spec())
                    .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
                    .withFileSizeInBytes(1 << 20)
                    .withRecordCount(1000)
                    .build())
            .commit();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

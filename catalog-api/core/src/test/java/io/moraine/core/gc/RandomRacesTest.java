package io.moraine.core.gc;

import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.versionstore.encoding.Hash;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded histories in which writes fall between any two steps of a collection, collections fall
 * inside writes, and collections break off. {@code -Dgc.seeds=N} plays more.
 */
class RandomRacesTest extends CollectedLake {
  private static final List<String> BRANCHES = List.of("main", "dev", "etl");
  private static final Set<ErrorCode> FAIR_REFUSALS =
      Set.of(ErrorCode.PAST_RETENTION, ErrorCode.BUSY, ErrorCode.INVALID_REQUEST);

  private final Map<String, List<Row>> rowsByCommit = new LinkedHashMap<>();
  private Random random;

  private int ids = 10;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("gc.seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyRetainedCommitReadsAsItDid(long seed) {
    random = new Random(seed);
    remember("main");
    BRANCHES.subList(1, BRANCHES.size()).forEach(branch -> lake.branch(branch, "main"));
    for (int round = 0; round < 8; round++) {
      for (int write = 0; write < 3; write++) {
        write();
      }
      if (random.nextBoolean()) {
        collect();
      } else {
        collectAtLook(random.nextInt(3));
        write();
        onClock.set(null);
      }
      checkAll();
    }
    assertThat(gc().kept().files()).isPositive();
    checkAll();
    assertThat(gc().freed()).isEqualTo(Amount.NONE);
  }

  private void collectAtLook(int skipped) {
    onClock.set(skipped > 0 ? () -> collectAtLook(skipped - 1) : this::gc);
  }

  private void collect() {
    Thread own = Thread.currentThread();
    try {
      lake.catalog()
          .collector()
          .collect(
              ALL_OUT,
              (phase, done, total) -> {
                int roll =
                    Thread.currentThread().equals(own)
                        ? random.nextInt(phase.startsWith("Deleting") ? 40 : 600)
                        : Integer.MAX_VALUE;
                if (roll < 1) {
                  throw new CancellationException();
                } else if (roll < 15) {
                  write();
                }
              });
    } catch (CancellationException e) {
      lake.close();
      reopen();
    }
  }

  private void write() {
    String branch = oneOf(BRANCHES);
    String old =
        oneOf(rowsByCommit.keySet().stream().skip(Math.max(0, rowsByCommit.size() - 6)).toList());
    TestTable table = lake.table(branch, "orders");
    List<Row> before = rowsByCommit.get(lake.head(branch));
    Row fresh = row(++ids, "a", "new");
    List<Row> expected = null;
    try {
      switch (random.nextInt(10)) {
        case 0, 1 -> {
          table.append(fresh);
          expected = Stream.concat(before.stream(), Stream.of(fresh)).toList();
        }
        case 2 -> {
          table.overwrite("a", fresh);
          expected = List.of(fresh);
        }
        case 3 -> {
          table.compact();
          expected = before;
        }
        case 4 -> {
          table.maintenance().expireAllBut(1);
          expected = before;
        }
        case 5 -> {
          lake.catalog().refs().reset(branch, old, null, TestLake.CALLER);
          expected = rowsByCommit.get(old);
        }
        case 6 -> {
          lake.catalog().restores().restoreAll(lake.on(branch), MergeOptions.of(old));
          expected = rowsByCommit.get(old);
        }
        case 7 -> lake.catalog().picks().rebase(lake.on(branch), MergeOptions.of(oneOf(BRANCHES)));
        default -> lake.merge(random.nextBoolean() ? old : oneOf(BRANCHES), branch);
      }
    } catch (CatalogException e) {
      assertThat(e.code()).as(e.getMessage()).isIn(FAIR_REFUSALS);
      expected = before;
    }
    List<Row> found = remember(branch);
    if (expected != null) {
      assertThat(found).isEqualTo(expected);
    }
  }

  private List<Row> remember(String branch) {
    List<Row> rows = lake.table(branch, "orders").rows();
    assertThat(rowsByCommit.computeIfAbsent(lake.head(branch), commit -> rows)).isEqualTo(rows);
    return rows;
  }

  private void checkAll() {
    rowsByCommit.forEach(
        (commit, rows) -> {
          if (!lake.catalog().revisions().fence().isExpired(Hash.parse(commit))) {
            assertThat(lake.table(commit, "orders").rows()).isEqualTo(rows);
          }
        });
    BRANCHES.forEach(branch -> readWhole(lake.table(branch, "orders")));
    assertThat(verify().problems()).isEmpty();
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

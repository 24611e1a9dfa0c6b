package io.moraine.core.rows;

import static io.moraine.core.testing.Row.row;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.access.Access;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Paging;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.ConfinedFileIO;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.Warehouse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each limit refuses by name, and leaves the next request its full share. */
class RowLimitsTest {
  private static final Rows.DiffRequest DIFF =
      new Rows.DiffRequest("main~1", "main", TestLake.name("t"), null);
  private static final Rows.PreviewRequest PREVIEW =
      new Rows.PreviewRequest("main", TestLake.name("t"), null, null);
  private static final Paging PAGE = new Paging(100, null);

  private TestLake lake;
  private MetadataFiles files;

  @BeforeEach
  void start(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.create("main", "t", TableShape.V2)
        .append(
            IntStream.range(0, 50)
                .mapToObj(id -> row(id, "a", "x".repeat(100)))
                .toArray(Row[]::new));
    String root = Locations.of(folder.resolve("warehouse"));
    files =
        new MetadataFiles(
            Warehouse.open(root, new UUID(0, 0), new ConfinedFileIO(List.of(root), Map.of())),
            1 << 20);
  }

  @AfterEach
  void stop() {
    lake.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"ROW_READ_BYTES", "ROW_MEMORY_BYTES", "ROW_REPLY_BYTES"})
  void bytes(Limit limit) {
    assertRefused(rows(Map.of(limit, 100), Clock.systemUTC()), limit);
  }

  @Test
  void time() {
    var seconds = new AtomicLong();
    InstantSource racing = () -> Instant.ofEpochSecond(seconds.addAndGet(4));
    assertRefused(rows(Map.of(), racing.withZone(ZoneOffset.UTC)), Limit.ROW_SECONDS);
  }

  @Test
  void requestsAtOnce() {
    Deque<Runnable> meanwhile = new ArrayDeque<>();
    InstantSource interrupting =
        () -> {
          Stream.ofNullable(meanwhile.poll()).forEach(Runnable::run);
          return Instant.EPOCH;
        };
    Rows rows = rows(Map.of(Limit.ROW_REQUESTS, 1), interrupting.withZone(ZoneOffset.UTC));
    meanwhile.add(() -> assertRefused(rows, Limit.ROW_REQUESTS));

    assertThat(rows.preview(Access.ALL, PREVIEW, 3).rows()).hasSize(3);
    assertThat(meanwhile).isEmpty();
    assertThat(rows.diff(Access.ALL, DIFF, PAGE).totals().added()).isEqualTo(50);
  }

  @Test
  void aFullReplyEndsItsPageEarly() {
    Rows rows = rows(Map.of(Limit.ROW_REPLY_BYTES, 1000), Clock.systemUTC());
    List<Object> ids = new ArrayList<>();
    String token = null;
    do {
      var page = rows.diff(Access.ALL, DIFF, new Paging(100, token)).page();
      assertThat(page.items()).hasSizeBetween(1, 9);
      page.items().forEach(change -> ids.add(requireNonNull(change.after()).get(0)));
      token = page.nextToken();
    } while (token != null);

    assertThat(ids).isEqualTo(LongStream.range(0, 50).boxed().toList());
    assertThat(rows.preview(Access.ALL, PREVIEW, 100))
        .matches(preview -> preview.isTruncated() && preview.rows().size() < 10);
  }

  private Rows rows(Map<Limit, Integer> limits, Clock clock) {
    return new Rows(
        lake.catalog().revisions(), files, lake.catalog().tableFiles(), new Limits(limits), clock);
  }

  private static void assertRefused(Rows rows, Limit limit) {
    for (Runnable request :
        List.<Runnable>of(
            () -> rows.diff(Access.ALL, DIFF, PAGE),
            () -> rows.preview(Access.ALL, PREVIEW, 100),
            () -> rows.diff(Access.ALL, DIFF, PAGE))) {
      assertThatThrownBy(request::run)
          .hasMessageContaining(limit.setting())
          .isInstanceOfSatisfying(
              CatalogException.class,
              refusal -> {
                assertThat(refusal.code())
                    .isEqualTo(
                        limit == Limit.ROW_REQUESTS ? ErrorCode.BUSY : ErrorCode.LIMIT_EXCEEDED);
                assertThat(refusal.hint()).contains("has no such limit");
              });
    }
  }
}

package io.moraine.core.access;

import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.Catalog;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Glob;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.write.Caller;
import io.moraine.core.write.WriteContext;
import io.moraine.versionstore.ref.Ref;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A catalog whose main has db.orders, which Ann works with, and hr.salaries, which she must not
 * see.
 */
abstract class SharedLake {
  static final Name ORDERS = Name.of("db", "orders");
  static final Name SALARIES = Name.of("hr", "salaries");

  TestLake lake;
  Catalog catalog;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = new TestLake(folder);
    catalog = lake.catalog();
    catalog.namespaces().create(lake.on("main"), Name.of("hr"), Map.of("owner", "payroll"));
    lake.create("main", SALARIES, TableShape.V2).append(row(1, "a", "secret"));
    lake.create("main", ORDERS, TableShape.V2).append(row(1, "a", "old"));
  }

  @AfterEach
  void close() {
    lake.close();
  }

  /** Each grant is "PRIVILEGE REFS" or "PRIVILEGE REFS NAMESPACE". */
  static Access ann(String... grants) {
    return new Access(
        "ann",
        Stream.of(grants)
            .map(text -> text.split(" ", -1))
            .map(
                words ->
                    new Grant(
                        Privilege.valueOf(words[0].toUpperCase(Locale.ROOT)),
                        new Glob(words[1]),
                        words.length > 2 ? Name.parse(words[2]) : Name.TOP))
            .toList());
  }

  static Caller caller(Access access) {
    return new Caller(access.principal(), "test", null, access);
  }

  static WriteContext on(String branch, Access access) {
    return WriteContext.of(branch, caller(access));
  }

  void branch(Access access, String name, String from) {
    catalog.refs().create(Ref.Kind.BRANCH, name, from, caller(access));
  }

  void move(String branch, Name from, Name to) {
    catalog.relations().rename(lake.on(branch), EntryKind.TABLE, from, to);
  }

  void protectMain(String checks) {
    lake.applyPolicy("branches: {main: {direct-writes: false, checks: [%s]}}".formatted(checks));
  }

  /** Also sees that the denial names no hidden table, and that no ref moved. */
  void assertDenied(String missing, Runnable request) {
    List<Ref> before = catalog.store().refs().all().toList();
    assertThatThrownBy(request::run)
        .isInstanceOfSatisfying(
            CatalogException.class,
            denial -> {
              assertThat(denial.code())
                  .as(denial.getMessage())
                  .isEqualTo(ErrorCode.PERMISSION_DENIED);
              assertThat(denial.getMessage())
                  .startsWith("ann lacks ")
                  .contains(missing)
                  .doesNotContain("salaries");
            });
    assertThat(catalog.store().refs().all()).isEqualTo(before);
  }
}

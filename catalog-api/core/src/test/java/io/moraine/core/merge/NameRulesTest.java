package io.moraine.core.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.access.Access;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.table.Namespaces;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.format.merge.Rule;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.requests.ImmutableCreateViewRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Renames, drops, namespaces and views. */
class NameRulesTest extends TwoBranches {
  private static final Name DB = Name.of("db");
  private static final Name VIEW = TestLake.name("v");

  @Test
  void aRenameMergesWithAnyEdit() {
    start(TableShape.V2);
    etl.append(c(5));
    lake.rename("etl", "t", "u");
    main.append(c(6));

    assertThat(merge().steps().get(0).previousName()).contains(T);
    assertThat(idsOf(lake.table("main", "u"))).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    assertThat(lake.exists("main", "t")).isFalse();
  }

  @Test
  void writesFollowTablesThatSwappedNames() {
    lake.create("main", "u", TableShape.V2);
    start(TableShape.V2);
    lake.rename("etl", "t", "spare");
    lake.rename("etl", "u", "t");
    lake.rename("etl", "spare", "u");
    main.append(c(5));

    merge();

    assertThat(main.rows()).isEmpty();
    assertThat(idsOf(lake.table("main", "u"))).containsExactly(1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void twoNames() {
    start(TableShape.V2);
    lake.rename("etl", "t", "u");
    lake.rename("main", "t", "w");

    assertConflictsBothWays(Rule.RENAMED, "db.u", "db.w");
  }

  @Test
  void aNameIsTaken() {
    start(TableShape.V2);
    lake.rename("etl", "t", "u");
    lake.create("main", "u", TableShape.V2);

    assertConflictsBothWays(Rule.NAME_TAKEN, "db.u");
  }

  @ParameterizedTest
  @EnumSource
  void choosingASideSettlesTwoTablesOfOneName(MergeSide side) {
    fork();
    lake.create("main", "t", TableShape.V2).append(a(1));
    lake.create("etl", "t", TableShape.V2).append(a(2));
    refused(ETL, Rule.NAME_TAKEN, "db.t");

    merge(ETL.resolving(T, side));
    merge("main", "etl");

    assertThat(main.rows())
        .containsExactly(a(side == MergeSide.OURS ? 1 : 2))
        .isEqualTo(etl.rows());
  }

  @Test
  void aDropMergesWithUpkeep() {
    start(TableShape.V2);
    lake.drop("etl", "t");
    main.compact().maintenance().expireAllBut(1);
    String before = lake.head("main");

    merge();
    merge(before, "etl");

    assertThat(List.of("main", "etl")).noneMatch(branch -> lake.exists(branch, "t"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows", "property", "name"})
  void aDropAgainstARealChange(String change) {
    start(TableShape.V2);
    lake.drop("etl", "t");
    switch (change) {
      case "rows" -> main.append(c(5));
      case "property" -> main.set("owner", "one");
      default -> lake.rename("main", "t", "u");
    }

    assertConflictsBothWays(Rule.DROPPED);
  }

  @Test
  void aTableInADroppedNamespace() {
    fork();
    lake.create("etl", "t", TableShape.V2);
    lake.catalog().namespaces().drop(lake.on("main"), DB);

    assertConflict(ETL, Rule.NAMESPACE_DROPPED, "db.t");
    assertBetween(
        refused("etl", () -> lake.merge("main", "etl"), Rule.NAMESPACE_NOT_EMPTY, "db.t"),
        "etl",
        "main");
  }

  @Test
  void aRenameIntoADroppedNamespace() {
    Name other = Name.of("other");
    lake.catalog().namespaces().create(lake.on("main"), other, Map.of());
    start(TableShape.V2);
    lake.catalog().relations().rename(lake.on("etl"), EntryKind.TABLE, T, other.child("t"));
    lake.catalog().namespaces().drop(lake.on("main"), other);

    assertConflict(ETL, Rule.NAMESPACE_DROPPED, "other.t");
  }

  @Test
  void oneNamespaceCreatedOnBothSidesMergesByProperty() {
    Namespaces namespaces = lake.catalog().namespaces();
    Name name = Name.of("new");
    fork();
    namespaces.create(lake.on("etl"), name, Map.of("theirs", "1", "both", "1"));
    namespaces.create(lake.on("main"), name, Map.of("ours", "1", "both", "1"));

    merge();

    assertThat(namespaces.properties(Access.ALL, "main", name))
        .containsOnlyKeys("ours", "theirs", "both");
  }

  @Test
  void twoValuesOfANamespacesProperty() {
    fork();
    for (String branch : List.of("main", "etl")) {
      lake.catalog()
          .namespaces()
          .updateProperties(lake.on(branch), DB, Map.of("owner", branch), List.of());
    }

    assertConflictsBothWays(Rule.PROPERTY, "owner");
  }

  @Test
  void aViewsDefinitionMergesWithItsProperties() {
    startView();
    define("etl", "select 2");
    update("main", new MetadataUpdate.SetProperties(Map.of("owner", "one")));

    merge();

    ViewMetadata view = lake.catalog().views().load(Access.ALL, "main", VIEW).metadata();
    assertThat(view.currentVersion().representations())
        .isEqualTo(version("select 2").representations());
    assertThat(view.properties()).containsEntry("owner", "one");
  }

  @Test
  void theSameNewDefinitionOfAViewMerges() {
    startView();
    define("etl", "select 2");
    define("main", "select 2");

    assertThat(merge().steps()).isEmpty();
  }

  @Test
  void twoDefinitionsOfAView() {
    startView();
    define("etl", "select 2");
    define("main", "select 3");

    assertConflictsBothWays(Rule.VIEW, "different definitions");
  }

  private void startView() {
    lake.catalog()
        .views()
        .create(
            lake.on("main"),
            VIEW,
            ImmutableCreateViewRequest.builder()
                .name("v")
                .schema(new Schema(Types.NestedField.optional(1, "n", Types.IntegerType.get())))
                .viewVersion(version("select 1"))
                .build());
    fork();
  }

  private void define(String branch, String sql) {
    update(
        branch,
        new MetadataUpdate.AddViewVersion(version(sql)),
        new MetadataUpdate.SetCurrentViewVersion(-1));
  }

  private void update(String branch, MetadataUpdate... updates) {
    lake.catalog()
        .views()
        .commit(lake.on(branch), VIEW, new UpdateTableRequest(List.of(), List.of(updates)));
  }

  private ViewVersion version(String sql) {
    return ImmutableViewVersion.builder()
        .versionId(1)
        .schemaId(0)
        .timestampMillis(clock.millis())
        .defaultNamespace(Namespace.of("db"))
        .addRepresentations(
            ImmutableSQLViewRepresentation.builder().sql(sql).dialect("spark").build())
        .build();
  }
}

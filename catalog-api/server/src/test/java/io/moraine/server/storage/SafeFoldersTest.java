package io.moraine.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.storage.TableFolders;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SafeFoldersTest {
  private static final String TABLE = "w/moraine-0123abcd/db/t-0123456789abcdef0123456789abcdef";
  private static final List<String> FILES =
      List.of(
          "x/a/metadata/f", "x/a/data/metadata/f", "x/b/c/d/metadata/f", "x/e/day=1/metadata/f");

  @ParameterizedTest
  @CsvSource({
    "s3://lake/" + TABLE + ",",
    "s3a://lake/" + TABLE + "/data/,",
    "s3://lake/x/a,",
    "s3://lake/moraine-20261225/" + TABLE + ",",
    "s3://lake/x/e,",
    "s3://lake/x/b, another table",
    "s3://lake, outside",
    "s3://lake/w2/t, outside",
    "s3://other/w/t, outside",
    "s3://lake/w/, holds the warehouse",
    "s3://lake/x/deep, holds the warehouse",
    "s3://lake/w/moraine-0123abcd, catalog's own",
    "s3://lake/w/moraine-99999999/db, catalog's own",
    "s3://lake/x/a//b, not a plain",
    "s3://lake/x/a?b, not a plain",
    "s3://*/x/a, not a plain",
    "file:///x/a, not a plain",
    "s3://lake/x/a*, special",
    "s3://lake/x/${aws:userid}, special"
  })
  void onlyATablesOwnFolderIsOpened(String location, String fault) {
    var folders =
        new SafeFolders(
            List.of(
                "s3://lake/w",
                "s3://lake/x/",
                "s3://lake/x/deep/root",
                "s3://lake/moraine-20261225"),
            SafeFoldersTest::subfolders);

    Reach reach =
        SessionPolicy.expressible(folders.reach(TableFolders.of(location, Map.of()), Use.WRITE));

    assertThat(reach.writable()).hasSize(fault == null ? 1 : 0);
    assertThat(String.join("", reach.leftOut())).contains(fault == null ? "" : fault);
  }

  @Test
  void aDataPathElsewhereIsOpenedOnlyWhenItIsSaidToBeTheTablesAlone() {
    assertThat(reach(Map.of("write.data.path", "s3://lake/x/hashed")).leftOut())
        .singleElement()
        .asString()
        .contains("may be shared");
    assertThat(
            reach(
                    Map.of(
                        "write.data.path",
                        "s3://lake/x/hashed",
                        "moraine.folder.data",
                        "s3://lake/x/hashed"))
                .writable())
        .hasSize(2);
  }

  @Test
  void aPolicyNamesNoNestedFolderAndNeverOutgrowsSts() {
    String location = "s3://lake/" + TABLE;
    assertThat(
            reach(Map.of("write.data.path", location + "/d", "moraine.folder.a", location + "/a"))
                .readable())
        .hasSize(1);
    Reach many =
        reach(
            IntStream.range(0, 20)
                .boxed()
                .collect(
                    Collectors.toMap(
                        i -> "moraine.folder." + i,
                        i -> location.replace("/db/", "/db" + i + "/"))));
    assertThat(many.readable()).isEmpty();
    assertThat(many.leftOut()).singleElement().asString().contains("2048 characters");
  }

  private static Reach reach(Map<String, String> properties) {
    var folders =
        new SafeFolders(List.of("s3://lake/w", "s3://lake/x"), SafeFoldersTest::subfolders);
    return SessionPolicy.expressible(
        folders.reach(TableFolders.of("s3://lake/" + TABLE, properties), Use.WRITE));
  }

  private static List<Prefix> subfolders(Prefix folder) {
    return FILES.stream()
        .filter(key -> key.startsWith(folder.path()))
        .map(key -> key.substring(0, key.indexOf('/', folder.path().length()) + 1))
        .filter(path -> !path.isEmpty())
        .distinct()
        .map(path -> new Prefix("lake", path))
        .toList();
  }
}

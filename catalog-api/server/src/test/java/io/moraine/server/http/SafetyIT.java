package io.moraine.server.http;

import static io.moraine.server.http.Json.change;
import static io.moraine.server.http.Json.commit;
import static io.moraine.server.http.Json.register;
import static io.moraine.server.http.Json.setProperty;
import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Json.transaction;
import static io.moraine.server.http.Json.update;
import static io.moraine.server.http.Json.view;
import static io.moraine.server.http.Rest.TABLES;
import static io.moraine.server.http.Rest.VIEWS;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.Commit;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the catalog deletes files, and it stays inside its roots. */
@ExtendWith(SharedServer.class)
class SafetyIT {
  private static final String DELETE_METADATA = "write.metadata.delete-after-commit.enabled";

  @TempDir Path outside;

  @ParameterizedTest
  @ValueSource(strings = {"true", "TRUE"})
  void clientCleanUpIsRefusedWithTheReason(String yes, Rest rest) {
    rest.createTable("t");
    String properties = "'properties':{'gc.enabled':'%s'}".formatted(yes);
    String enable = setProperty("gc.enabled", yes);
    Stream.of(
            rest.post(TABLES, table("u", properties)),
            rest.post(TABLES, table("u", properties, "'stage-create':true")),
            rest.update("t", enable),
            rest.commit("u", commit("{'type':'assert-create'}", enable)),
            rest.post("transactions/commit", transaction(change("t", commit("", enable)))))
        .forEach(reply -> reply.expect(400, "BadRequestException").saying("branches share files"));
  }

  @Test
  void unsafePropertiesAreCorrected(Rest rest) {
    String properties = "'properties':{'%s':'true'}".formatted(DELETE_METADATA);
    for (Reply table :
        List.of(
            rest.createTable("t", properties),
            rest.createTable("u", properties, "'stage-create':true"),
            rest.update("t", update("remove-properties", "removals", "['gc.enabled']")),
            rest.update(
                "t", setProperty(DELETE_METADATA, "True"), setProperty("gc.enabled", "yes")),
            rest.load("t"))) {
      assertThat(table.at("/metadata/properties/gc.enabled")).isEqualTo("false");
      assertThat(table.at("/metadata/properties/" + DELETE_METADATA)).isEqualTo("false");
    }
  }

  @Test
  void purgeDeletesNoFile(Rest rest) throws IOException {
    Reply table = rest.createTable("t");
    Path data =
        Files.writeString(
            Path.of(URI.create(table.at("/metadata/location"))).resolve("rows.parquet"), "rows");
    Rest other = rest.fork("other");
    rest.delete(TABLES + "/t?purgeRequested=true").expect(204);
    assertThat(data).exists();
    assertThat(other.load("t").json()).isEqualTo(table.json());
  }

  @Test
  void noLocationLeadsOutside(Rest rest) throws IOException {
    Path allowed = SharedServer.allowedFolder(rest.server());
    Path link = Files.createSymbolicLink(allowed.resolve("link"), outside);
    Path dangling = Files.createSymbolicLink(allowed.resolve("dangling"), outside.resolve("new"));
    List<String> locations =
        List.of(
            outside.toString(),
            "file:" + outside,
            "file://" + outside,
            allowed + "/../data/store",
            allowed + "-sibling",
            link.toString(),
            link + "/new/deeper",
            dangling.toString(),
            "file://localhost" + allowed,
            "relative",
            "s3://bucket/key",
            "hdfs:///warehouse",
            allowed + "/a\\u0000b");

    checkRefused(rest, locations);

    Files.writeString(outside.resolve("m.json"), rest.load("t").json().get("metadata").toString());
    for (String location : locations) {
      rest.post("namespaces/db/register", register("u", location + "/m.json"))
          .expect(403, "ForbiddenException");
      rest.post("namespaces/db/register-view", register("u", location + "/m.json"))
          .expect(403, "ForbiddenException");
    }
    assertThat(outside.toFile().list()).containsExactly("m.json");
  }

  @Test
  void noLocationLeadsIntoTheCatalogsOwnFolder(Rest rest) throws IOException {
    Path owned =
        Path.of(URI.create(rest.createTable("first").at("/metadata/location")))
            .getParent()
            .getParent();
    Path link =
        Files.createSymbolicLink(SharedServer.allowedFolder(rest.server()).resolve("owned"), owned);
    checkRefused(
        rest,
        List.of(
            owned.toString(),
            owned + "/db/mine",
            owned.getParent() + "//" + owned.getFileName() + "/mine",
            link + "/mine"));
  }

  @Test
  void locationThatNoDiskCanHoldIsTheClientsError(Rest rest) throws IOException {
    Path allowed = SharedServer.allowedFolder(rest.server());
    Path file = Files.writeString(allowed.resolve("file"), "");
    String metadataFile = rest.createTable("first").at("/metadata-location");
    checkRefused(
        rest,
        List.of(
            file.toString(),
            file + "/below",
            metadataFile,
            allowed + "/" + "é".repeat(128),
            allowed + "/x".repeat(3000)));
  }

  @Test
  void linkInPlaceOfMetadataFolderIsNotFollowed(Rest rest) throws IOException {
    Path folder =
        Files.createDirectory(SharedServer.allowedFolder(rest.server()).resolve("linked"));
    Files.createSymbolicLink(folder.resolve("metadata"), outside);
    rest.post(TABLES, table("t", "'location':'%s'".formatted(folder)))
        .expect(403, "ForbiddenException");
    assertThat(outside).isEmptyDirectory();
  }

  @Test
  void percentSignsInLocationsAreKept(Rest rest) {
    Path folder = SharedServer.allowedFolder(rest.server()).resolve("%2E%2E/a%20b c");
    String file =
        rest.createTable("t", "'location':'%s'".formatted(folder)).at("/metadata-location");
    assertThat(Path.of(file)).isRegularFile().hasParent(folder.resolve("metadata"));
  }

  @Test
  void tablePropertiesDoNotChooseTheServersFileIo(Rest rest) {
    rest.createTable(
        "t",
        "'properties':{'io-impl':'no.such.Class','write.location-provider.impl':'no.such.Class'}");
    assertThat(rest.append("t", 1).at("/config")).isEqualTo("{}");
  }

  /** Tries each location in every place where a client can name a folder. */
  private static void checkRefused(Rest rest, List<String> locations) {
    rest.createTable("t");
    rest.createView("v");
    Commit before = rest.tip();
    for (String location : locations) {
      String field = "'location':'%s'".formatted(location);
      String move = commit("", update("set-location", "location", "'" + location + "'"));
      String redirect = commit("", setProperty("write.metadata.path", location));
      Stream.of(
              rest.post(TABLES, table("u", field)),
              rest.post(TABLES, table("u", field, "'stage-create':true")),
              rest.post(VIEWS, "{" + field + "," + view("u").substring(1)),
              rest.commit("t", move),
              rest.commit("t", redirect),
              rest.post(VIEWS + "/v", move),
              rest.post(VIEWS + "/v", redirect))
          .forEach(reply -> reply.expect(403, "ForbiddenException"));
    }
    assertThat(rest.tip()).isEqualTo(before);
  }
}

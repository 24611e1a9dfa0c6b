package io.moraine.server.api;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.ImportCheck;
import io.moraine.client.api.ImportCheckRequest;
import io.moraine.client.api.ImportChecks;
import io.moraine.client.api.ImportEntry;
import io.moraine.client.api.ImportRequest;
import io.moraine.client.api.ImportResult;
import io.moraine.client.api.ImportedEntry;
import io.moraine.core.Catalog;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.table.ImportItem;
import io.moraine.core.table.ImportOptions;
import io.moraine.core.table.ImportOutcome;
import io.moraine.core.table.ImportSource;
import io.moraine.core.write.WriteContext;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Taking in the tables of another Iceberg catalog. */
@Path("/api/v1")
@Tag(name = "Contents")
public final class ImportRoutes {
  private static final int MAX_SOURCE_CHARS = 1000;

  private final Catalog catalog;
  private final ApiRequests requests;

  ImportRoutes(Catalog catalog, ApiRequests requests) {
    this.catalog = catalog;
    this.requests = requests;
  }

  @POST
  @Path("/imports")
  @Operation(summary = "Take in another catalog's namespaces, tables and views as one commit")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = ImportRequest.class)))
  public ImportResult run(@Context RoutingContext http, InputStream body) {
    ImportRequest request = requests.read(http, body, ImportRequest.class);
    var context =
        new WriteContext(request.target(), Callers.of(http), request.message(), null, true);
    List<ImportItem> items = items(request.entries());
    var options =
        new ImportOptions(
            oneLine("source", request.source()),
            request.sourceCommit() == null ? null : oneLine("sourceCommit", request.sourceCommit()),
            whole("leftOut", request.leftOut()),
            Boolean.TRUE.equals(request.overwrite()));
    if (Boolean.TRUE.equals(request.dryRun())) {
      return new ImportResult(
          replies(items, catalog.imports().rehearse(context, items, options)), null);
    }
    var landed = catalog.imports().run(context, items, options);
    return new ImportResult(
        replies(items, landed.result()), landed.commit().map(Replies::commit).orElse(null));
  }

  @POST
  @Path("/import-checks")
  @Operation(summary = "Read the manifests of tables that are to be imported")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = ImportCheckRequest.class)))
  public ImportChecks check(@Context RoutingContext http, InputStream body) {
    List<ImportItem> items = items(requests.read(http, body, ImportCheckRequest.class).entries());
    var readings = catalog.imports().source().check(Callers.accessOf(http), items);
    return new ImportChecks(
        IntStream.range(0, items.size())
            .mapToObj(i -> reply(items.get(i), readings.get(i)))
            .toList());
  }

  private static List<ImportItem> items(List<ImportEntry> entries) {
    return whole("entries", entries).stream().map(ImportRoutes::item).toList();
  }

  private static ImportItem item(ImportEntry entry) {
    EntryKind kind =
        Stream.of(EntryKind.values())
            .filter(known -> known.toString().equals(entry.kind()))
            .findFirst()
            .orElseThrow(
                () -> CatalogException.invalid("An entry's kind is namespace, table or view"));
    boolean isDropped = Boolean.TRUE.equals(entry.dropped());
    try {
      return new ImportItem(
          kind,
          Name.parse(ApiRequests.required("entries.name", entry.name())),
          isDropped,
          isDropped || kind == EntryKind.NAMESPACE
              ? ""
              : ApiRequests.required("entries.metadataLocation", entry.metadataLocation()),
          requireNonNullElse(entry.properties(), Map.of()),
          whole("entries.folders", entry.folders()),
          whole("entries.lostSnapshots", entry.lostSnapshots()).stream()
              .map(Long::valueOf)
              .collect(Collectors.toSet()));
    } catch (NumberFormatException e) {
      throw CatalogException.invalid(
          "'entries.lostSnapshots' holds something that is no snapshot id");
    }
  }

  private static <T> List<T> whole(String field, @Nullable List<T> values) {
    if (values != null && values.stream().anyMatch(Objects::isNull)) {
      throw CatalogException.invalid("'%s' cannot hold null".formatted(field));
    }
    return requireNonNullElse(values, List.of());
  }

  private static String oneLine(String field, String text) {
    if (text.isEmpty()
        || text.length() > MAX_SOURCE_CHARS
        || text.chars().anyMatch(Character::isISOControl)) {
      throw CatalogException.invalid(
          "'%s' is one line of at most %d characters".formatted(field, MAX_SOURCE_CHARS));
    }
    return text;
  }

  private static List<ImportedEntry> replies(List<ImportItem> items, List<ImportOutcome> outcomes) {
    return IntStream.range(0, items.size())
        .mapToObj(i -> reply(items.get(i), outcomes.get(i)))
        .toList();
  }

  private static ImportedEntry reply(ImportItem item, ImportOutcome outcome) {
    Entry before = outcome.before();
    return new ImportedEntry(
        item.kind().toString(),
        outcome.name().toString(),
        outcome.action().name().toLowerCase(Locale.ROOT),
        before == null || before.name().equals(outcome.name()) ? null : before.name().toString(),
        error(outcome.problem()));
  }

  private static ImportCheck reply(
      ImportItem item, ImportSource.Reading<ImportSource.Checked> reading) {
    ImportSource.Checked checked = reading.value();
    return checked == null
        ? new ImportCheck(
            item.name().toString(), null, List.of(), List.of(), error(reading.problem()))
        : new ImportCheck(
            item.name().toString(),
            checked.snapshotId() == null ? null : checked.snapshotId().toString(),
            checked.inspection().folders(),
            checked.inspection().lostSnapshots().stream().map(String::valueOf).toList(),
            null);
  }

  private static @Nullable ApiError error(@Nullable CatalogException problem) {
    return problem == null
        ? null
        : ApiError.of(problem.code().name(), problem.getMessage(), problem.hint());
  }
}

package io.moraine.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.moraine.format.metadata.ClientDeletes;
import io.moraine.format.metadata.TableEditor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.requests.CommitTransactionRequestParser;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;
import org.jspecify.annotations.Nullable;

/**
 * As much of an Iceberg catalog as a {@link Rehearsal} needs. It keeps tables in memory, and their
 * files in a folder. At the commit {@code a} a table is as it was created, and otherwise current.
 */
final class RehearsalCatalog {
  private static final String MISSING =
      "{\"error\": {\"code\": 404, \"type\": \"NoSuchTableException\", \"message\": \"m\"}}";

  private final TableEditor editor = new TableEditor(ClientDeletes.REFUSED);
  private final Map<String, List<TableMetadata>> versions = new HashMap<>();
  private final ObjectMapper json =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, Visibility.ANY)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
  private final Path folder;

  private RehearsalCatalog(Path folder) {
    this.folder = folder;
    RESTSerializers.registerAll(json);
  }

  static void addTo(HttpServer server, Path folder) {
    server.createContext("/iceberg/v1/", new RehearsalCatalog(folder)::handle);
  }

  private void handle(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String last = path.substring(path.lastIndexOf('/') + 1);
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    switch (last) {
      case "config" -> Rehearsal.answer(exchange, 200, "{\"defaults\": {}, \"overrides\": {}}");
      case "namespaces" -> Rehearsal.answer(exchange, 200, body);
      case "commit" -> {
        CommitTransactionRequestParser.fromJson(body)
            .tableChanges()
            .forEach(change -> commit(change.identifier().name(), change));
        Rehearsal.answer(exchange, 204, "");
      }
      case "tables" -> answer(exchange, create(json.readValue(body, CreateTableRequest.class)));
      default ->
          answer(
              exchange,
              body.isEmpty() ? load(last) : commit(last, UpdateTableRequestParser.fromJson(body)));
    }
  }

  private @Nullable TableMetadata load(String name) {
    List<TableMetadata> known = versions.get(name.replaceFirst("@.*", ""));
    return known == null ? null : known.get(name.endsWith("@a") ? 0 : known.size() - 1);
  }

  private TableMetadata create(CreateTableRequest request) {
    TableMetadata table = editor.create(request, UUID.randomUUID(), location(request.name()));
    return request.stageCreate() ? table : store(request.name(), table);
  }

  private TableMetadata commit(String name, UpdateTableRequest request) {
    TableMetadata base = load(name);
    return store(
        name,
        base == null
            ? editor.create(request, UUID.randomUUID(), location(name))
            : editor.apply(base, request));
  }

  private TableMetadata store(String name, TableMetadata table) {
    List<TableMetadata> known = versions.computeIfAbsent(name, key -> new ArrayList<>());
    TableMetadata stored =
        TableMetadataParser.fromJson(
            location(name) + "/" + known.size() + ".metadata.json",
            TableMetadataParser.toJson(table));
    known.add(stored);
    return stored;
  }

  private String location(String name) {
    return "file:" + folder.resolve(name).toAbsolutePath();
  }

  private static void answer(HttpExchange exchange, @Nullable TableMetadata table)
      throws IOException {
    if (table == null) {
      Rehearsal.answer(exchange, 404, MISSING);
    } else {
      LoadTableResponse reply = LoadTableResponse.builder().withTableMetadata(table).build();
      Rehearsal.answer(exchange, 200, LoadTableResponseParser.toJson(reply));
    }
  }
}

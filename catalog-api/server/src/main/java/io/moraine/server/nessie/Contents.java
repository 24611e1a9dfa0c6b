package io.moraine.server.nessie;

import static java.util.stream.Collectors.toMap;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.keyed.Value;
import io.moraine.format.metadata.Pointer;
import io.moraine.format.metadata.TableEditor;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Values as Nessie's content objects. */
final class Contents {
  private static final String NAMESPACE = "NAMESPACE";
  private static final String TABLE = "ICEBERG_TABLE";
  private static final String VIEW = "ICEBERG_VIEW";

  /** Older clients require a view's text, and take the real one from its metadata file. */
  private static final String IN_METADATA = "-";

  /** Any of the three. */
  sealed interface Content {}

  record Namespace(String type, String id, List<String> elements, Map<String, String> properties)
      implements Content {}

  record Table(
      String type,
      String id,
      String metadataLocation,
      long snapshotId,
      int schemaId,
      int specId,
      int sortOrderId)
      implements Content {}

  record View(
      String type,
      String id,
      String metadataLocation,
      long versionId,
      int schemaId,
      String sqlText,
      String dialect)
      implements Content {}

  private Contents() {}

  static String typeOf(EntryKind kind) {
    return switch (kind) {
      case NAMESPACE -> NAMESPACE;
      case TABLE -> TABLE;
      case VIEW -> VIEW;
    };
  }

  static Content write(Name key, Value value) {
    String id = String.valueOf(value.id());
    if (value instanceof Value.Namespace namespace) {
      return new Namespace(NAMESPACE, id, key.parts(), namespace.properties());
    }
    Pointer file = ((Value.Relation) value).pointer();
    return value.kind() == EntryKind.VIEW
        ? new View(
            VIEW, id, file.location(), file.version(), file.schemaId(), IN_METADATA, IN_METADATA)
        : new Table(
            TABLE,
            id,
            file.location(),
            file.version(),
            file.schemaId(),
            file.specId(),
            file.sortOrderId());
  }

  static Value read(Name key, Fields content) {
    UUID id = content.optionalText("id").map(Contents::parseId).orElse(null);
    String type = content.text("type");
    return switch (type) {
      case NAMESPACE -> {
        if (!content.only("type", "id", "elements", "properties").asKey().equals(key)) {
          throw CatalogException.invalid("A namespace's elements must be its key, " + key);
        }
        Fields properties = content.child("properties");
        yield new Value.Namespace(
            id, properties.names().stream().collect(toMap(name -> name, properties::text)));
      }
      case TABLE ->
          new Value.Relation(
              EntryKind.TABLE,
              id,
              new Pointer(
                  content.text("metadataLocation"),
                  content.number("snapshotId"),
                  content.id("schemaId"),
                  content.id("specId"),
                  content.id("sortOrderId")));
      case VIEW ->
          new Value.Relation(
              EntryKind.VIEW,
              id,
              Pointer.ofView(
                  content.text("metadataLocation"),
                  content.number("versionId"),
                  content.id("schemaId")));
      default ->
          throw CatalogException.invalid("The content type '%s' is not supported".formatted(type))
              .withHint("The catalog holds namespaces, and Iceberg's tables and views.");
    };
  }

  private static UUID parseId(String text) {
    return TableEditor.parseId(text)
        .orElseThrow(() -> CatalogException.invalid("A content id is a UUID, not " + text));
  }
}

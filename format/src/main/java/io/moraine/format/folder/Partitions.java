package io.moraine.format.folder;

import static java.util.Objects.requireNonNull;

import io.moraine.format.ddl.TypeText;
import io.moraine.format.rows.DataException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** The source's partition columns as columns of the table, and as its identity partitions. */
final class Partitions {
  private final List<String> storedNames;
  private final @Nullable ZoneId zone;

  Partitions(List<String> storedNames, @Nullable ZoneId zone) {
    this.storedNames = storedNames;
    this.zone = zone;
  }

  /** Adds those that only the names of folders have. */
  Column addTo(
      Column root, List<SourceFile> files, Map<String, String> stated, List<String> warnings) {
    for (String name : stated.keySet()) {
      if (storedNames.stream().noneMatch(name::equalsIgnoreCase)) {
        throw new DataException(
            "--type names %s, which is no partition column".formatted(name),
            "The folder is partitioned by %s.".formatted(HiveFolder.listed(storedNames)));
      }
    }
    List<Column> columns = new ArrayList<>(root.children());
    for (int at = 0; at < storedNames.size(); at++) {
      String name = storedNames.get(at);
      Optional<Type.PrimitiveType> type = statedType(name, stated);
      int known = Column.indexOf(columns, name);
      if (known < 0) {
        Set<String> texts = textsAt(at, files);
        columns.add(Column.of(name, type.orElseGet(() -> inferred(name, texts, warnings))));
      } else if (type.isPresent() && !type.get().equals(columns.get(known).primitive())) {
        throw new DataException(
            "--type gives %s the type %s, but the table or its files have it as %s"
                .formatted(name, type.get(), columns.get(known).typeName()));
      }
    }
    return root.withChildren(columns);
  }

  private static Optional<Type.PrimitiveType> statedType(String name, Map<String, String> stated) {
    return stated.entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(name))
        .findFirst()
        .map(
            entry -> {
              Type type = TypeText.parse(entry.getValue());
              if (!PartitionText.spells(type)) {
                throw unsupported(name, entry.getValue());
              }
              return type.asPrimitiveType();
            });
  }

  private static Set<String> textsAt(int at, List<SourceFile> files) {
    return files.stream()
        .map(file -> file.partition().get(at))
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Type.PrimitiveType inferred(
      String name, Set<String> texts, List<String> warnings) {
    Type.PrimitiveType type = PartitionText.infer(texts);
    if (type.typeId() != Type.TypeID.STRING) {
      texts.stream()
          .filter(text -> text.matches("0\\d+"))
          .findFirst()
          .ifPresent(
              text ->
                  warnings.add(
                      "%s=%s is read as a number, as Spark reads it. --type %s=string keeps the zeros"
                          .formatted(name, text, name)));
    } else if (!texts.isEmpty() && texts.stream().allMatch(PartitionText::isTime)) {
      warnings.add(
          "%s=%s is read as text. --type %s=timestamptz reads it as a time"
              .formatted(name, texts.iterator().next(), name));
    }
    return type;
  }

  /** The table's columns for them. Refuses any that no partition can stand for. */
  List<Column> columnsIn(Column root) {
    List<Column> columns = new ArrayList<>();
    for (String name : storedNames) {
      int at = Column.indexOf(root.children(), name);
      if (at < 0 || root.children().get(at).isDropped()) {
        throw new DataException(
            "The table no longer has the partition column " + name, FolderImport.START_OVER);
      }
      Column column = root.children().get(at);
      if (column.primitive() == null || !PartitionText.spells(column.type())) {
        throw unsupported(column.name(), column.typeName());
      }
      columns.add(column);
    }
    return columns;
  }

  private static DataException unsupported(String name, String type) {
    return new DataException(
        "The partition column %s cannot be %s".formatted(name, type),
        "Partitions can be imported for text, booleans, numbers, dates and timestamps.");
  }

  /** Guessing the zone would shift every row's time. */
  void checkZone(List<Column> columns, List<SourceFile> files) {
    for (int at = 0; zone == null && at < columns.size(); at++) {
      Column column = columns.get(at);
      for (String text : textsAt(at, files)) {
        if (PartitionText.needsZone(column.type(), text)) {
          throw new DataException(
              "The partition %s=%s names no time zone".formatted(column.name(), text),
              "Give that of the job that wrote it, as in --timezone UTC.");
        }
      }
    }
  }

  static PartitionSpec newSpec(Schema schema, List<Column> columns) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    columns.forEach(column -> spec.identity(schema.findColumnName(requireNonNull(column.id()))));
    return spec.build();
  }

  /** The table may have been given another partitioning, which is for its own new files. */
  static PartitionSpec specIn(TableMetadata table, List<Column> columns) {
    List<@Nullable Integer> ids = new ArrayList<>();
    columns.forEach(column -> ids.add(column.id()));
    return table.specs().stream()
        .filter(spec -> spec.fields().stream().allMatch(field -> field.transform().isIdentity()))
        .filter(spec -> spec.fields().stream().map(PartitionField::sourceId).toList().equals(ids))
        .findFirst()
        .orElseThrow(
            () ->
                new DataException(
                    "The table no longer has the source's partitioning", FolderImport.START_OVER));
  }

  /** Throws {@link DataException} for a value that is not of its column's type. */
  PartitionData of(SourceFile file, List<Column> columns, PartitionSpec spec) {
    var values = new PartitionData(spec.partitionType());
    for (int at = 0; at < columns.size(); at++) {
      Column column = columns.get(at);
      String text = file.partition().get(at);
      if (text != null) {
        values.set(at, PartitionText.parse(column.name(), column.type(), text, zone));
      } else if (column.isRequired()) {
        throw new DataException(
            "its partition has null for %s, which the table requires".formatted(column.name()));
      }
    }
    return values;
  }
}

package io.moraine.cli.namespace;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.iceberg.Identifiers;
import io.moraine.cli.iceberg.LakeCatalog;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.table.CommitReport;
import io.moraine.client.api.DottedName;
import io.moraine.client.api.PageRequest;
import io.moraine.format.rows.DataException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;

/** Carries out the namespace commands through the Iceberg catalog. */
final class NamespaceWriter {
  private NamespaceWriter() {}

  static Map<String, String> properties(Context context, String revision, String namespace) {
    Map<String, String> properties = new TreeMap<>();
    IcebergSession.run(
        context,
        new StorageOptions(),
        session ->
            properties.putAll(
                session
                    .catalogAt(revision)
                    .loadNamespaceMetadata(Identifiers.namespace(namespace))));
    return properties;
  }

  static void create(Context context, CreateCommand command, Map<String, String> properties) {
    write(
        context,
        command.namespace,
        command.message,
        (catalog, name) -> {
          try {
            catalog.createNamespace(name, properties);
            return true;
          } catch (AlreadyExistsException e) {
            if (command.ifNotExists) {
              return false;
            }
            throw e;
          }
        });
  }

  static void alter(Context context, AlterCommand command, Map<String, String> updates) {
    write(
        context,
        command.namespace,
        command.message,
        (catalog, name) -> {
          requireNamespace(context, command.namespace);
          Set<String> known = new TreeSet<>(catalog.loadNamespaceMetadata(name).keySet());
          for (String key : command.unset) {
            if (!known.contains(key)) {
              throw new DataException(
                  "There is no property " + key,
                  known.isEmpty()
                      ? "The namespace has none."
                      : "The properties are " + String.join(", ", known) + ".");
            }
          }
          catalog.updateNamespace(name, updates, Set.copyOf(command.unset));
          return true;
        });
  }

  static void drop(Context context, DropCommand command) {
    write(
        context,
        command.namespace,
        command.message,
        (catalog, name) -> {
          if (!command.ifExists) {
            requireNamespace(context, command.namespace);
          }
          try {
            return catalog.dropNamespace(name);
          } catch (NamespaceNotEmptyException e) {
            throw new Failure(
                "NAMESPACE_NOT_EMPTY",
                String.valueOf(e.getMessage()),
                "Drop or move all that is in it first. Its tables: "
                    + context.suggest("tables", command.namespace));
          }
        });
  }

  /** Fails with the API's error, which suggests similar names. */
  private static void requireNamespace(Context context, String namespace) {
    context.client().entries(context.currentRef().name(), namespace, PageRequest.first(1));
  }

  /** The work returns whether it asked for a change. */
  private static void write(
      Context context,
      String namespace,
      MessageOption message,
      BiPredicate<LakeCatalog, Namespace> work) {
    Namespace name = Identifiers.namespace(namespace);
    IcebergSession.run(
        context,
        new StorageOptions(),
        session -> {
          LakeCatalog catalog = session.writer(message.text());
          CommitReport.writeAndPrint(
              context, DottedName.join(List.of(name.levels())), () -> work.test(catalog, name));
        });
  }
}

package io.moraine.cli.migrate;

import io.moraine.cli.command.Failure;
import io.moraine.cli.iceberg.Identifiers;
import io.moraine.client.api.DottedName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that narrows a whole catalog down to some namespaces. */
final class Selection {
  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description = "Only this namespace and those inside it. Repeatable.")
  List<String> names = new ArrayList<>();

  private @Nullable List<List<String>> paths;

  /** Whether a namespace is selected, or with a table's path, that table. */
  boolean includes(List<String> path) {
    return paths().isEmpty() || paths().stream().anyMatch(wanted -> startsWith(path, wanted));
  }

  boolean includesOrIsAbove(List<String> path) {
    return includes(path) || paths().stream().anyMatch(wanted -> startsWith(wanted, path));
  }

  /** A misspelt name must not pass for a namespace in which there is nothing to do. */
  void requireAllAmong(Collection<List<String>> found, String where) {
    for (List<String> wanted : paths()) {
      if (found.stream().noneMatch(path -> startsWith(path, wanted))) {
        throw new Failure(
            "NAMESPACE_NOT_FOUND", where + " has no namespace " + DottedName.join(wanted), null);
      }
    }
  }

  private synchronized List<List<String>> paths() {
    if (paths == null) {
      paths = names.stream().map(name -> List.of(Identifiers.namespace(name).levels())).toList();
    }
    return paths;
  }

  private static boolean startsWith(List<String> path, List<String> start) {
    return path.size() >= start.size() && path.subList(0, start.size()).equals(start);
  }
}

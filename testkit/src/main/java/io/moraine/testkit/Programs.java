package io.moraine.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/**
 * Finds outside programs, first in the checkout's {@code .tools/bin} and then on the {@code PATH}.
 * A test that needs a missing one is skipped with the reason, or fails when {@code CI=true}.
 */
public final class Programs {
  private final List<Path> folders;
  private final boolean mandatory;
  private final Consumer<String> console;

  Programs(Path root, Map<String, String> environment, Consumer<String> console) {
    this.console = console;
    Stream<Path> path =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(environment.getOrDefault("PATH", ""))
            .filter(folder -> !folder.isEmpty())
            .map(Path::of);
    folders = Stream.concat(Stream.of(root.resolve(".tools/bin")), path).toList();
    mandatory = "true".equals(environment.get("CI"));
  }

  public static Path require(String name) {
    return installed().find(name, name, program -> true);
  }

  /** A Python interpreter that has all of these top-level modules. */
  public static Path requirePython(String... modules) {
    String probe =
        "import sys, importlib.util as u; sys.exit(not all(map(u.find_spec, sys.argv[1:])))";
    return installed()
        .find(
            "python3",
            "python3 with " + String.join(" and ", modules),
            python -> {
              List<String> command = new ArrayList<>(List.of(python.toString(), "-c", probe));
              command.addAll(List.of(modules));
              return ChildProcess.run(command, Map.of()).code() == 0;
            });
  }

  /** A file or folder in the checkout that a tool makes. The remedy says which. */
  public static void requireFile(String name, String remedy) {
    if (!Files.exists(Project.root().resolve(name))) {
      installed().missing(name + " is missing; " + remedy);
    }
  }

  private static Programs installed() {
    return new Programs(Project.root(), System.getenv(), System.err::println);
  }

  Path find(String name, String description, Predicate<Path> suitable) {
    return folders.stream()
        .map(folder -> folder.resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .filter(suitable)
        .findFirst()
        .orElseGet(
            () ->
                missing(
                    description
                        + " is neither in .tools/bin nor on the PATH; `.ci/run tools` installs"
                        + " it"));
  }

  private Path missing(String reason) {
    if (mandatory) {
      return Assertions.fail(reason);
    }
    // Maven counts skipped tests, but keeps their reasons in its report files.
    console.accept("SKIPPED: " + reason);
    return Assumptions.abort(reason);
  }
}

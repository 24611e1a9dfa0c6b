package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.Programs;
import io.moraine.testkit.Project;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the Python examples, and scraps of Python, against one namespace. */
final class PyIceberg {
  private static final Path EXAMPLES = Project.root().resolve("wap-examples/pyiceberg");
  private static final String PRELUDE =
      """
      import sys
      import pyarrow as pa
      from moraine import Moraine
      url, revision, namespace = sys.argv[1:]
      catalog = Moraine(url, author="test").catalog(revision)
      def load(name): return catalog.load_table((namespace, name))
      def load_at(branch, name):
          return Moraine(url, author="test").catalog(branch).load_table((namespace, name))
      def show(scan):
          for row in scan.to_arrow().to_pylist(): print(*row.values())
      """;

  private final String python = Programs.requirePython("pyiceberg", "pyarrow").toString();
  private final String url;
  private final String namespace;
  private final Map<String, String> environment = new HashMap<>();

  PyIceberg(URI url, String namespace, Map<String, String> credentials) {
    this.url = url.toString();
    this.namespace = namespace;
    environment.put("PYTHONPATH", EXAMPLES.toString());
    environment.put("PYTHONDONTWRITEBYTECODE", "1");
    if (!credentials.isEmpty()) {
      environment.put("AWS_ACCESS_KEY_ID", credentials.get("s3.access-key-id"));
      environment.put("AWS_SECRET_ACCESS_KEY", credentials.get("s3.secret-access-key"));
    }
  }

  /** Runs an example as a user would. */
  Exit example(String file, String... arguments) {
    List<String> command = new ArrayList<>(List.of(python, EXAMPLES.resolve(file).toString()));
    command.addAll(List.of("--url", url, "--namespace", namespace));
    command.addAll(List.of(arguments));
    return ChildProcess.run(command, environment);
  }

  /** Runs an example that must succeed, and returns the lines that it printed. */
  List<String> run(String file, String... arguments) {
    return lines(example(file, arguments));
  }

  /**
   * Runs code that may use the names in {@link #PRELUDE}, and returns the lines that it printed.
   */
  List<String> script(String revision, String code) {
    return lines(
        ChildProcess.run(
            List.of(python, "-c", PRELUDE + code, url, revision, namespace), environment));
  }

  private static List<String> lines(Exit exit) {
    assertThat(exit.code()).as(exit.output()).isZero();
    return exit.out().lines().toList();
  }
}

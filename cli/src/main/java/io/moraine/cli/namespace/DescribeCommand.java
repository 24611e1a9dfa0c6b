package io.moraine.cli.namespace;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Entry;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine namespace describe}. */
@Command(
    name = "describe",
    header = "Show a namespace's properties, and how much it holds.",
    customSynopsis = "NAMESPACE",
    footer = "moraine namespace describe sales")
final class DescribeCommand implements Subcommand {
  @Parameters(paramLabel = "NAMESPACE")
  String namespace = "";

  /** The result with {@code --json}. The counts include all depths. */
  record Result(
      String name,
      String commit,
      long namespaces,
      long tables,
      long views,
      Map<String, String> properties) {}

  @Override
  public void run(Context context) {
    MoraineClient client = context.client();
    String commit = client.commit(context.currentRef().name()).id();
    Map<String, Long> counts =
        MoraineClient.<Entry>all(page -> client.entries(commit, namespace, page))
            .collect(Collectors.groupingBy(Entry::kind, Collectors.counting()));
    var result =
        new Result(
            namespace,
            commit,
            counts.getOrDefault("namespace", 0L),
            counts.getOrDefault("table", 0L),
            counts.getOrDefault("view", 0L),
            NamespaceWriter.properties(context, commit, namespace));
    context.output().result(result, () -> print(result, context.output()));
  }

  private static void print(Result namespace, Output output) {
    output.line(
        "namespace ", Style.STRONG.of(namespace.name()), " at ", Words.commit(namespace.commit()));
    output.line(
        "  holds ",
        Words.count(namespace.tables(), "table"),
        ", ",
        Words.count(namespace.views(), "view"),
        " and ",
        Words.count(namespace.namespaces(), "namespace"));
    if (!namespace.properties().isEmpty()) {
      var properties = new Grid();
      namespace.properties().forEach(properties::row);
      output.line();
      output.line(Style.STRONG.of("Properties"));
      output.lines(properties.indented(2).lines());
    }
  }
}

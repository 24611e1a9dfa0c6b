package io.moraine.cli.namespace;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.EntriesRequest;
import io.moraine.client.api.Entry;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine namespace list}. */
@Command(
    name = "list",
    header = "List the namespaces of the current ref, at any depth.",
    customSynopsis = "[NAMESPACE]",
    footer = {"moraine namespace list", "moraine namespace list sales --ref main~1"})
final class ListCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "NAMESPACE")
  @Nullable String namespace;

  @Override
  public void run(Context context) {
    MoraineClient client = context.client();
    var request = new EntriesRequest(context.currentRef().name(), namespace, null, null);
    // Namespaces come first, so no page that holds only tables is fetched.
    Stream<Entry> namespaces =
        MoraineClient.<Entry>all(page -> client.entries(request, page))
            .takeWhile(entry -> entry.kind().equals("namespace"));
    context.output().results(namespaces, entry -> context.output().line(entry.name()));
  }
}

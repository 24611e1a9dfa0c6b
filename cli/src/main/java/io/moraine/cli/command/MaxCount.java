package io.moraine.cli.command;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.Page;
import io.moraine.client.api.PageRequest;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The {@code -n} option of a command that prints a list of any length. */
public final class MaxCount {
  @Option(
      names = {"-n", "--max-count"},
      paramLabel = "COUNT",
      description = "Show at most this many.")
  long count = Long.MAX_VALUE;

  /** The start of a list, in pages no larger than needed. */
  public <T> Stream<T> fetch(Function<PageRequest, Page<T>> list) {
    Function<PageRequest, Page<T>> fitted =
        page -> {
          int size = (int) Math.max(1, Math.min(page.limit(), count));
          return list.apply(new PageRequest(size, page.pageToken()));
        };
    return limit(MoraineClient.all(fitted));
  }

  public <T> Stream<T> limit(Stream<T> items) {
    if (count < 0) {
      throw Failure.usage("-n cannot be negative", "Leave it out to see everything.");
    }
    return items.limit(count);
  }
}

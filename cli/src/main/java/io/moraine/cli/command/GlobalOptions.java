package io.moraine.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that may stand before or after any command. */
public final class GlobalOptions {
  @Option(
      names = "--url",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description = "The server. Default: MORAINE_URL, else " + Context.DEFAULT_URL + ".")
  @Nullable String url;

  @Option(
      names = "--ref",
      paramLabel = "REV",
      scope = ScopeType.INHERIT,
      description =
          "The current ref. Default: MORAINE_REF, else the one chosen by `moraine switch`, else"
              + " the default branch.")
  @Nullable String ref;

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      description = "Print the result, or the error, as JSON on standard output.")
  boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show help, with examples.")
  boolean help;

  public GlobalOptions() {}

  public GlobalOptions(@Nullable String url, @Nullable String ref) {
    this.url = url;
    this.ref = ref;
  }
}

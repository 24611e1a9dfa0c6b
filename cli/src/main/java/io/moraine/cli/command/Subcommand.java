package io.moraine.cli.command;

/**
 * One command. Its {@code @Command} annotation holds a one-line {@code header}, the {@code
 * customSynopsis}, a {@code description} in paragraphs, and examples as the {@code footer}. The
 * labels of its parameters, such as {@code BRANCH} or {@code TABLE}, decide what the shell
 * completes.
 */
public interface Subcommand {
  /** Returns when it succeeded. It fails by throwing {@link Failure} or the client's exception. */
  void run(Context context);
}

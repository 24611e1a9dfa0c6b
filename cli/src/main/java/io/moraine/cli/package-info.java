/**
 * The {@code moraine} command: parsing, dispatch, and the one place where failures become messages
 * and exit codes.
 *
 * <p>To add a command, write a {@link io.moraine.cli.command.Subcommand} and name it in {@code
 * CommandTree}. Its help, completion and reference page all come from its annotations.
 */
@NullMarked
package io.moraine.cli;

import org.jspecify.annotations.NullMarked;

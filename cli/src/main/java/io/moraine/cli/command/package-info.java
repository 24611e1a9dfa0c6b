/** What every command is made of and may use: the server, the current ref, output and failure. */
@NullMarked
package io.moraine.cli.command;

import org.jspecify.annotations.NullMarked;

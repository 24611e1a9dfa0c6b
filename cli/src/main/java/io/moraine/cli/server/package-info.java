/**
 * The commands that the launcher hands to the server's jar. They are here so that one help page and
 * one completion list name every command.
 */
@NullMarked
package io.moraine.cli.server;

import org.jspecify.annotations.NullMarked;

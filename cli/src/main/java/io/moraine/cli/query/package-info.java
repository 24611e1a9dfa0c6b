/** The commands that read rows: {@code cat} and {@code sql}. */
@NullMarked
package io.moraine.cli.query;

import org.jspecify.annotations.NullMarked;

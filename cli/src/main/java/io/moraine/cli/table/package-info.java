/** Commands that read the tables of one revision. */
@NullMarked
package io.moraine.cli.table;

import org.jspecify.annotations.NullMarked;

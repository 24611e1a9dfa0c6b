/** Loads files into a table: fits or infers its schema, converts the rows, and makes one commit. */
@NullMarked
package io.moraine.format.load;

import org.jspecify.annotations.NullMarked;

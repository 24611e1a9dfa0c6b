/** The rows of data files, and filters on them. */
@NullMarked
package io.moraine.format.rows;

import org.jspecify.annotations.NullMarked;

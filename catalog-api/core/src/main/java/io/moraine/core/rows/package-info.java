/** Reads a few rows for the API, within limits that keep commits safe from it. */
@NullMarked
package io.moraine.core.rows;

import org.jspecify.annotations.NullMarked;

/**
 * Fuzz targets, and the program that runs Jazzer on them. A target of a package-private parser is
 * in that parser's package.
 */
@NullMarked
package io.moraine.fuzz;

import org.jspecify.annotations.NullMarked;

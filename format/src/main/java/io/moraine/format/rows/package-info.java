/**
 * What all work on rows shares: SQL filters, paths to nested fields, and the error for bad data.
 */
@NullMarked
package io.moraine.format.rows;

import org.jspecify.annotations.NullMarked;

/**
 * Judges merges by their rows. Seeded histories run against a real catalog and against a model that
 * knows changes and rows but no files, and the two are compared after every step.
 */
@NullMarked
package io.moraine.core.merge.oracle;

import org.jspecify.annotations.NullMarked;

/** Brings one version of a table into the history of another. */
@NullMarked
package io.moraine.format.merge;

import org.jspecify.annotations.NullMarked;

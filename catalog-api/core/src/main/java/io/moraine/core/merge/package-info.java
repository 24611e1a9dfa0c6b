/** Merging a revision into a branch. Tables are followed by UUID, through their change records. */
@NullMarked
package io.moraine.core.merge;

import org.jspecify.annotations.NullMarked;

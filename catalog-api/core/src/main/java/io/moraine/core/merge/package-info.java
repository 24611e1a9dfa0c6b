/**
 * Merge, revert, cherry-pick, rebase and restore. Entries are followed by UUID, and their change
 * records say exactly what each side has absorbed, so repeated, back-and-forth and criss-cross
 * merges need no special care.
 */
@NullMarked
package io.moraine.core.merge;

import org.jspecify.annotations.NullMarked;

/** Chooses the snapshots that a table can do without. It reads and deletes no file. */
@NullMarked
package io.moraine.format.expire;

import org.jspecify.annotations.NullMarked;

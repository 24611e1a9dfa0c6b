/** Work that is larger than memory: temporary folders, and sorting on disk. */
@NullMarked
package io.moraine.format.spill;

import org.jspecify.annotations.NullMarked;

/** What differs between two versions of a table or view, worked out from metadata alone. */
@NullMarked
package io.moraine.format.diff;

import org.jspecify.annotations.NullMarked;

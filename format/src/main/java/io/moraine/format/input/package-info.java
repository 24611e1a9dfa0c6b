/** Users' files as they really save them: finds their format and dialect, and yields their rows. */
@NullMarked
package io.moraine.format.input;

import org.jspecify.annotations.NullMarked;

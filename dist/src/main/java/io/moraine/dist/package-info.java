/** Packs the archive during the build. None of this code is in it. */
@NullMarked
package io.moraine.dist;

import org.jspecify.annotations.NullMarked;

/** Creating, resetting and deleting branches and tags. */
@NullMarked
package io.moraine.core.ref;

import org.jspecify.annotations.NullMarked;

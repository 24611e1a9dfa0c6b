/** Finding the commit that a revision names, and paging through what it holds. */
@NullMarked
package io.moraine.core.revision;

import org.jspecify.annotations.NullMarked;

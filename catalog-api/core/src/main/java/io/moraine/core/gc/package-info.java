/**
 * Garbage collection, and the check that nothing retained is missing. Both survey what commits
 * reach; {@link io.moraine.core.revision.Fence} keeps writers off what a collection gives up.
 */
@NullMarked
package io.moraine.core.gc;

import org.jspecify.annotations.NullMarked;

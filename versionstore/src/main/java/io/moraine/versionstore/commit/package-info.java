/** Landing commits on a branch: preconditions, and the queue in which writers share a sync. */
@NullMarked
package io.moraine.versionstore.commit;

import org.jspecify.annotations.NullMarked;

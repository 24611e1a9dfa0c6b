/** Looking at history: logs, and what differs between two revisions. */
@NullMarked
package io.moraine.core.history;

import org.jspecify.annotations.NullMarked;

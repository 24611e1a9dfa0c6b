/** Commits and change records, and the walks over their ancestry. */
@NullMarked
package io.moraine.versionstore.graph;

import org.jspecify.annotations.NullMarked;

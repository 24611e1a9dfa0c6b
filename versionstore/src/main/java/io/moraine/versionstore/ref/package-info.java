/** Branches, tags and the reflog. */
@NullMarked
package io.moraine.versionstore.ref;

import org.jspecify.annotations.NullMarked;

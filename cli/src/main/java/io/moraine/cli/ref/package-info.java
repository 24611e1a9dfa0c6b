/** Commands that list, choose and move branches and tags. */
@NullMarked
package io.moraine.cli.ref;

import org.jspecify.annotations.NullMarked;

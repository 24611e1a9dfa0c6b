/** How the catalog refuses: stable codes, limits, and hints. */
@NullMarked
package io.moraine.core.error;

import org.jspecify.annotations.NullMarked;

/** What long-running work on tables has in common. */
@NullMarked
package io.moraine.format.upkeep;

import org.jspecify.annotations.NullMarked;

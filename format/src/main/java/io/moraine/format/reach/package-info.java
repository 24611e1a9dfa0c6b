/** Which files a table needs. */
@NullMarked
package io.moraine.format.reach;

import org.jspecify.annotations.NullMarked;

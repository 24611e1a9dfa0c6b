/** Where tables' files live, and the only way in which the server reaches them. */
@NullMarked
package io.moraine.format.storage;

import org.jspecify.annotations.NullMarked;

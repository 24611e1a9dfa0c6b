/** Settings and routes for how engines reach the storage. */
@NullMarked
package io.moraine.server.storage;

import org.jspecify.annotations.NullMarked;

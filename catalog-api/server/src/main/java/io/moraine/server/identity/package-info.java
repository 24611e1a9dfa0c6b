/** Settings and routes for who may connect, and how. */
@NullMarked
package io.moraine.server.identity;

import org.jspecify.annotations.NullMarked;

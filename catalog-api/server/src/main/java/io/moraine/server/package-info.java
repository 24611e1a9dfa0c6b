/** The server's entry point. */
@NullMarked
package io.moraine.server;

import org.jspecify.annotations.NullMarked;

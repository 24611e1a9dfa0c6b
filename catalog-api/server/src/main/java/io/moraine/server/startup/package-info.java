/** From flags to a running server: settings, the data folder, and clear reasons not to start. */
@NullMarked
package io.moraine.server.startup;

import org.jspecify.annotations.NullMarked;

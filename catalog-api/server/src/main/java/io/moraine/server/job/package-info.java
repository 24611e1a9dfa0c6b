/** Jobs: what they do, the record of each, and the thread that starts the scheduled ones. */
@NullMarked
package io.moraine.server.job;

import org.jspecify.annotations.NullMarked;

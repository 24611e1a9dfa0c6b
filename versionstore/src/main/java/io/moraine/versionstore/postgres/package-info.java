/** The version store in a PostgreSQL database that several servers share. */
@NullMarked
package io.moraine.versionstore.postgres;

import org.jspecify.annotations.NullMarked;

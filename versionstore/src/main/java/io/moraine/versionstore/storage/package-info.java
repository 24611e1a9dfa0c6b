/** Durable keyed records: the one seam between the version store and a database. */
@NullMarked
package io.moraine.versionstore.storage;

import org.jspecify.annotations.NullMarked;

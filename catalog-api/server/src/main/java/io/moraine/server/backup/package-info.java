/**
 * Backup of a running server, and {@code moraine admin restore}. A backup holds records and rows,
 * never a database's files, so it does not depend on the backend.
 */
@NullMarked
package io.moraine.server.backup;

import org.jspecify.annotations.NullMarked;

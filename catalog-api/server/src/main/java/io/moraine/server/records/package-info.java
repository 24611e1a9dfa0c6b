/**
 * The relational database, for records that people query. Nothing in it decides whether a commit
 * may land.
 */
@NullMarked
package io.moraine.server.records;

import org.jspecify.annotations.NullMarked;

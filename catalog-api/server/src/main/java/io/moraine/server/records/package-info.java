/**
 * The relational database, for records that people query, and the leases of the servers that share
 * one. Grants are read when a request arrives; nothing else in it decides whether a commit may
 * land.
 */
@NullMarked
package io.moraine.server.records;

import org.jspecify.annotations.NullMarked;

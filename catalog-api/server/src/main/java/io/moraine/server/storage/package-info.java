/**
 * Lets engines without keys reach a table's files in S3, by vended credentials or remote signing.
 * The routes for that are in {@code iceberg}.
 */
@NullMarked
package io.moraine.server.storage;

import org.jspecify.annotations.NullMarked;

/**
 * The requests and replies of {@code /api/v1}, shared by the server and the client.
 *
 * <p>Replies gain fields over time, and a field typed as a string may gain values. Programs build
 * requests with the static factories and {@code with} methods, which stay stable; the records'
 * constructors do not. Snapshot ids are strings, because JavaScript cannot hold 64-bit integers.
 */
@NullMarked
package io.moraine.client.api;

import org.jspecify.annotations.NullMarked;

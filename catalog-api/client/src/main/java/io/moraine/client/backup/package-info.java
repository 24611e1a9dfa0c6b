/**
 * The stream that {@code GET /api/v1/backup} answers with: its frames and checksums, so that
 * whoever receives one can tell that it is whole. Only the server looks inside its blocks.
 */
@NullMarked
package io.moraine.client.backup;

import org.jspecify.annotations.NullMarked;

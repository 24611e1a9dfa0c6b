package io.moraine.core.write;

import io.moraine.versionstore.encoding.Hash;

/**
 * A client's name for one request, however often it is sent.
 *
 * @param fingerprint of the request, to notice a key that is used for another
 */
public record IdempotencyKey(String value, Hash fingerprint) {}

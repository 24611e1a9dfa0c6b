package io.moraine.versionstore.storage;

import io.moraine.versionstore.encoding.Bytes;

/** A key and its value. */
public record KeyValue(Bytes key, Bytes value) {}

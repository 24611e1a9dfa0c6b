package io.moraine.server.storage;

/** The settings for how engines reach the storage. */
public record StorageAccessSettings() {}

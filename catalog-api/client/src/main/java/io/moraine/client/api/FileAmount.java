package io.moraine.client.api;

/** A number of files, and their size together. */
public record FileAmount(long files, long bytes) {}

package io.moraine.client.api;

/** Checks the store's hashes, and that every file of every retained revision exists. */
public record VerifyRequest() {}

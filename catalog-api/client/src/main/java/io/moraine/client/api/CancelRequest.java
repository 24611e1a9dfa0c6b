package io.moraine.client.api;

/** Asks a job to stop. */
public record CancelRequest(String id) {}

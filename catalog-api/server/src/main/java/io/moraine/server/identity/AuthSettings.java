package io.moraine.server.identity;

/** The settings for who may connect, and how. */
public record AuthSettings() {}

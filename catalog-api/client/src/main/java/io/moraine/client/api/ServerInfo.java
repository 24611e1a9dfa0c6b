package io.moraine.client.api;

/** What a server says about itself. */
public record ServerInfo(String version, String defaultBranch, String warehouse) {}

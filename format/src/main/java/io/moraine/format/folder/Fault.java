package io.moraine.format.folder;

/** Why a file of the source stands in the way. The reason starts in lower case. */
public record Fault(String key, String reason) {}

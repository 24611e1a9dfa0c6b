package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Moves a namespace, with all that is in it, on the branch {@code target}.
 *
 * @param name its new dotted name, whose missing parents are created
 */
public record NamespaceRenameRequest(
    String namespace, String name, String target, @Nullable String message) {}

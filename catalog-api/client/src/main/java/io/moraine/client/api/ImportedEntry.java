package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * What an import does with one namespace, table or view.
 *
 * @param action {@code added}, {@code updated}, {@code renamed}, {@code replaced} (it takes the
 *     name of another, which is dropped), {@code dropped}, {@code unchanged}, or in a dry run
 *     {@code refused}
 * @param previousName present if it had another name on the branch
 * @param problem why it is refused
 */
public record ImportedEntry(
    String kind,
    String name,
    String action,
    @Nullable String previousName,
    @Nullable ApiError problem) {}

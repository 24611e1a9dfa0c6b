package io.moraine.client.api;

/**
 * Rows and files that came and went, counted from metadata. A rewritten file counts as all its rows
 * removed and added again.
 *
 * @param rowsRemoved rows of removed files, and rows deleted by position
 * @param equalityDeletes new equality deletes, each of which may match any number of rows
 */
public record DataChange(
    long rowsAdded,
    long rowsRemoved,
    long filesAdded,
    long filesRemoved,
    long deleteFilesAdded,
    long deleteFilesRemoved,
    long equalityDeletes) {}

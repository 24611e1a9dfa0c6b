package io.moraine.client.backup;

/**
 * A backup that was read to its end and found whole.
 *
 * @param records those of the version store
 * @param rows those of all relational tables
 */
public record BackupSummary(BackupHeader header, long records, long rows, long bytes) {}

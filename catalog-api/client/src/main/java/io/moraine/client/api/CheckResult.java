package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One check of a policy, on one table where it has any.
 *
 * @param kind its key in the policy, such as {@code not-null}, {@code sql} or {@code external}
 * @param count the offending rows, where they are known
 * @param rows a few of them, in the order of {@code columns}
 * @param sql the query of an {@code sql} check, which passes if it gives no rows
 * @param reporter who reported an {@code sql} or {@code external} check
 */
public record CheckResult(
    String name,
    String kind,
    CheckStatus status,
    @Nullable String table,
    @Nullable Long count,
    String message,
    List<String> columns,
    List<List<@Nullable Object>> rows,
    @Nullable String sql,
    @Nullable String reporter,
    @Nullable String link,
    long millis) {}

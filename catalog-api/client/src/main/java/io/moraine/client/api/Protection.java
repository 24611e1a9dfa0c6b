package io.moraine.client.api;

import java.util.List;

/**
 * What the policy asks of one branch, which need not exist.
 *
 * @param checks the names of those that a merge into it must pass
 */
public record Protection(String branch, boolean directWrites, List<String> checks) {}

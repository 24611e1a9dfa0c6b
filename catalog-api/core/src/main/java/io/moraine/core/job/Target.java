package io.moraine.core.job;

import io.moraine.core.entry.Name;

/** One table on one branch. */
public record Target(String branch, Name table) {}

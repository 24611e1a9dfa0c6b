package io.moraine.client.api;

import java.util.List;

/** One check for each entry of the request, in their order. */
public record ImportChecks(List<ImportCheck> checks) {}

package io.moraine.client.api;

import java.util.List;

/** Has the server read all manifests of some tables that are to be imported. */
public record ImportCheckRequest(List<ImportEntry> entries) {}

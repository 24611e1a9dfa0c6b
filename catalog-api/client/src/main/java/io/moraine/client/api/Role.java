package io.moraine.client.api;

import java.util.List;

/** A role that has a grant or a member. Members through OIDC groups are not listed. */
public record Role(String name, List<String> principals) {}

package io.moraine.client.api;

/** Gives a principal a role. */
public record RoleAssignment(String principal, String role) {}

package io.moraine.client.api;

/** Gives a branch a lifetime, in place of the one that it had or that the policy gives it. */
public record LifetimeRequest(String branch, Lifetime lifetime) {}

package io.moraine.server.webhook;

import jakarta.persistence.Embeddable;
import java.io.Serializable;

/** The events of one ref for one webhook. They are delivered one at a time, in order. */
@Embeddable
record Lane(String webhookId, String refName) implements Serializable {}

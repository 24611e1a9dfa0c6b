package io.moraine.format.check;

import java.time.Clock;
import java.time.Instant;

/**
 * What one check may take.
 *
 * @param timeLimit names the setting behind the deadline, for the message when it has passed
 */
public record Budget(Clock clock, Instant deadline, String timeLimit, long memoryBytes) {}

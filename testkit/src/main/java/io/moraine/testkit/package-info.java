/**
 * Real processes for integration tests: the packaged server, an S3 server and other outside
 * programs. All of them listen on loopback only, and none outlives the test's JVM.
 */
@NullMarked
package io.moraine.testkit;

import org.jspecify.annotations.NullMarked;

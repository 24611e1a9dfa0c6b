/** Signing in, and the commands for principals, roles, tokens, grants and the audit log. */
@NullMarked
package io.moraine.cli.access;

import org.jspecify.annotations.NullMarked;

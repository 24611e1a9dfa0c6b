/**
 * Who a caller is and what it holds: tokens, OIDC, TLS, principals, grants and the audit log. The
 * core enforces the grants.
 */
@NullMarked
package io.moraine.server.identity;

import org.jspecify.annotations.NullMarked;

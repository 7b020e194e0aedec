/** Who may call a server: tokens and their scopes, certificates, and the addresses that it may listen on. */
@NullMarked
package io.gramline.server.access;

import org.jspecify.annotations.NullMarked;

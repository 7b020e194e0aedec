/** What calls may take of a server: memory, time and connections. gRPC and HTTP share these limits. */
@NullMarked
package io.gramline.server.limits;

import org.jspecify.annotations.NullMarked;

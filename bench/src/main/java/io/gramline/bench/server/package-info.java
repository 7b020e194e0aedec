/** The server's speed, from a client in another process. */
@NullMarked
package io.gramline.bench.server;

import org.jspecify.annotations.NullMarked;

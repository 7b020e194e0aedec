/** Assembles a running server from the broker, the learners, the snapshot reader and the gRPC services. */
@NullMarked
package io.gramline.server;

import org.jspecify.annotations.NullMarked;

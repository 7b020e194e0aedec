/** Carries the API over gRPC. */
@NullMarked
package io.gramline.server.grpc;

import org.jspecify.annotations.NullMarked;

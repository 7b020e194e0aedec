/** The Open Inference Protocol: tensors in and out of the same calls that gRPC's {@code Predict} makes. */
@NullMarked
package io.gramline.server.inference;

import org.jspecify.annotations.NullMarked;

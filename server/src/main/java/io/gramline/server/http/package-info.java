/** HTTP: probes, the JSON form of the gRPC calls under /v1, and the Open Inference Protocol under /v2. */
@NullMarked
package io.gramline.server.http;

import org.jspecify.annotations.NullMarked;

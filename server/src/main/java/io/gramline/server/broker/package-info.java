/** A real Kafka broker inside this process. */
@NullMarked
package io.gramline.server.broker;

import org.jspecify.annotations.NullMarked;

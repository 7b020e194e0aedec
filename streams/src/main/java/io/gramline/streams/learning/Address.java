package io.gramline.streams.learning;

import com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Where a record that leaves a learner goes.
 *
 * @param partition null to choose by the key
 */
public record Address(
        String topic, @Nullable Integer partition, @Nullable ByteString key) {}

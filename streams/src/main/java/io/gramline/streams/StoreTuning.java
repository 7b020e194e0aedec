package io.gramline.streams;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.Options;

/** Most of a log is deleted within seconds. What dies in a write buffer never reaches the disk, so the buffers are large. */
public final class StoreTuning implements RocksDBConfigSetter {
    private static final long WRITE_BUFFER_BYTES = 32 << 20;

    @Override
    public void setConfig(String store, Options options, Map<String, Object> settings) {
        options.setWriteBufferSize(WRITE_BUFFER_BYTES);
        options.setMaxWriteBufferNumber(2);
    }

    @Override
    public void close(String store, Options options) {}
}

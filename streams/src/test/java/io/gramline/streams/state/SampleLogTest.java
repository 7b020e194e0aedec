package io.gramline.streams.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.Positions;
import io.gramline.streams.v1.Position;
import io.gramline.streams.v1.Routed;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

class SampleLogTest {
    @Property(tries = 40, seed = "1")
    void itActsAsAListThroughRemovalsAndRestarts(@ForAll long seed) {
        Random random = new Random(seed);
        KeyValueStore<Bytes, byte[]> store = Stores.inMemoryKeyValueStore("log").get();
        store.init(new MockProcessorContext<>().getStateStoreContext(), store);
        SampleLog log = new SampleLog(store, 7, new ArrayList<>());
        List<Routed> expected = new ArrayList<>();

        for (int step = 0; step < 300; step++) {
            int action = random.nextInt(40);
            if (action == 0) {
                log.closePage();
            } else if (action == 1) {
                log = new SampleLog(store, 7, new ArrayList<>());
                log.recover(random.nextInt(expected.size() + 1), new Positions(List.of()), origin -> {});
            } else if (action < 5 && !expected.isEmpty()) {
                int removed = random.nextInt(expected.size());
                log.remove(removed);
                expected.set(removed, null);
            } else {
                Routed entry = Routed.newBuilder()
                        .setOrigin(Position.newBuilder().setOffset(step))
                        .setSample(ByteString.copyFrom(new byte[action == 5 ? 20_000 : 100]))
                        .build();
                log.append(Format.ROUTED.write(entry));
                expected.add(entry);
                assertThat(log.reader().entry(expected.size() - 1)).isEqualTo(entry);
            }
            assertThat(log.next()).isEqualTo(expected.size());
        }

        assertThat(LongStream.range(0, log.next()).mapToObj(log.reader()::entry))
                .isEqualTo(expected);
        assertThat(store.approximateNumEntries()).isLessThan(expected.size() / 3);
    }
}

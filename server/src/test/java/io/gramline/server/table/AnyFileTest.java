package io.gramline.server.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gramline.server.Mutations;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class AnyFileTest {
    @Provide
    Arbitrary<byte[]> files() {
        return Mutations.of(
                "when,city,price,y\n2024-01-31 18:00,\"Oslo, N\",$1.5,3\n2024-02-01 06:30,Rome,$2,4\nTotal,,3.5,7\n",
                "sep=;\r\nSales\r\n\r\ndate;share;y\r\n31.01.2024;1,5%;yes\r\n01.02.2024;2%;no\r\n",
                "t\tday\ty\n6:00 PM\t31 Jan 2024\t1\n7:15 AM\t1 Feb 2024\t2\n",
                "{\"a\": {\"b\": [1, 2]}, \"t\": \"2024-01-31T18:00:05+01:00\", \"y\": 1}\n{\"a\": null, \"c\": \"x\", \"y\": 2}\n");
    }

    @Property(seed = "1", tries = 5_000)
    void anyFileGivesFiniteRowsOrARefusal(@ForAll("files") byte[] file) {
        try {
            Reading reading = Reading.read(file, ReadOptions.DEFAULTS, Reading.NEW_MODEL, ColumnChoices.NONE, true);
            assertThat(reading.rows())
                    .allSatisfy(row -> assertThat(row.values())
                            .isNotEmpty()
                            .noneMatch(cell -> cell instanceof Double number && !Double.isFinite(number)));
            assertThat(reading.rejected()).noneMatch(row -> row.reason().isBlank());
        } catch (TableException refusal) {
            assertThat(refusal.getMessage()).isNotBlank();
        }
    }

    @Test
    void aLineOfJsonThatNeverEndsIsRefusedByItsNumber() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }

            @Override
            public int read(byte[] buffer, int from, int count) {
                Arrays.fill(buffer, from, from + count, (byte) 'x');
                return count;
            }
        };
        InputStream start = new ByteArrayInputStream("{\"a\": 1, \"y\": 2}\n{\"a\": \"".getBytes(UTF_8));

        assertThatThrownBy(() -> Table.open(new SequenceInputStream(start, endless), ReadOptions.DEFAULTS))
                .isInstanceOf(TableException.class)
                .hasMessageContaining("line 2 has more than 16777216 characters");
    }
}

package io.gramline.server.cli.serve;

import com.google.protobuf.util.Values;
import io.gramline.v1.Sample;
import java.util.List;
import java.util.Random;

/** Made-up demand that depends on the temperature, the hour and the city, and whose rush hour creeps and jumps. */
final class DemoDemand {
    static final String MODEL = "demo";
    static final String EXAMPLE_ROW = "{\"features\":{\"temp\":21.5,\"hour\":17,\"city\":\"Oslo\"}}";

    /** The standard deviation of the part that no model can predict. */
    static final double NOISE = 2;

    private static final List<String> CITIES = List.of("Oslo", "Lima", "Pune");
    private static final double SAMPLES_A_SWING = 400_000;
    private static final long SAMPLES_A_JUMP = 15_000;

    private final Random random = new Random(1);

    /** Draws a sample from the world as it is after that many have been learnt. */
    Sample draw(long learnt) {
        double temp = Math.round(350 * random.nextDouble()) / 10.0;
        double hour = Math.round(240 * random.nextDouble()) / 10.0;
        int city = random.nextInt(CITIES.size());
        double rushHour =
                17 + Math.sin(2 * Math.PI * learnt / SAMPLES_A_SWING) - (learnt / SAMPLES_A_JUMP % 2 == 0 ? 0 : 3);
        double demand = 60
                + 15 * city
                + 30 * Math.sin(temp / 6 + city)
                + (20 + 2 * temp) * Math.exp(-Math.pow((hour - rushHour) / 3, 2));
        return Sample.newBuilder()
                .setModel(MODEL)
                .putFeatures("temp", Values.of(temp))
                .putFeatures("hour", Values.of(hour))
                .putFeatures("city", Values.of(CITIES.get(city)))
                .setLabel(Values.of(demand + NOISE * random.nextGaussian()))
                .build();
    }
}

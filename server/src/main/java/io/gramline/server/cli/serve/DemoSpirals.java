package io.gramline.server.cli.serve;

import com.google.protobuf.util.Values;
import io.gramline.v1.Sample;
import java.util.List;
import java.util.Random;

/** Points on two spiral arms, to be told apart. Now and then the arms turn, so that the boundary forms anew. */
final class DemoSpirals {
    static final String MODEL = "spirals";

    private static final List<String> ARMS = List.of("north", "south");
    private static final double WINDING = 3.2 * Math.PI, SCATTER = 0.045;
    private static final long SAMPLES_A_TURN = 700;

    private final Random random = new Random(2);

    /** Draws a sample from the world as it is after that many have been learnt. */
    Sample draw(long learnt) {
        int arm = random.nextInt(ARMS.size());
        long quarterTurns = learnt / SAMPLES_A_TURN;
        double radius = Math.sqrt(0.01 + 0.99 * random.nextDouble());
        double angle = WINDING * radius + Math.PI * (arm + quarterTurns / 2.0);
        return Sample.newBuilder()
                .setModel(MODEL)
                .putFeatures("x", Values.of(scattered(radius * Math.cos(angle))))
                .putFeatures("y", Values.of(scattered(radius * Math.sin(angle))))
                .setLabel(Values.of(ARMS.get(arm)))
                .build();
    }

    private double scattered(double place) {
        return Math.round(100 * (place + SCATTER * random.nextGaussian())) / 100.0;
    }
}

package io.gramline.core.tuning;

/** Notices when a quantity that is never negative rises well above its long-run mean: Page's CUSUM on their ratio. */
public final class RiseDetector {
    private static final double MEAN_RATE = 1.0 / 1000;
    private static final int WARM_UP = 30;

    /** Ratios below the allowance drain the evidence, and one value adds no more than the cap. */
    private static final double ALLOWANCE = 2.5, CAP = 9, ENOUGH = 50;

    private static final double MOST_DOUBT = 16;

    private double count, mean, evidence, rising;

    /** Each alarm doubles the evidence that the next needs, until one proves true: some streams are always bursty. */
    private double doubt = 1;

    /** Returns 0, or for how many values the rise has lasted. After that the detector starts afresh. */
    public int observe(double value, double leastMean) {
        double ratio = value <= 0 ? 0 : Math.min(CAP, value / Math.max(mean, leastMean));
        count++;
        if (count <= WARM_UP) {
            mean += (value - mean) / count;
            return 0;
        }
        evidence = Math.max(0, evidence + ratio - ALLOWANCE);
        rising = evidence > 0 ? rising + 1 : 0;
        mean += Math.max(MEAN_RATE, 1 / count) * (ratio * Math.max(mean, leastMean) - mean);
        if (evidence < ENOUGH * doubt) {
            return 0;
        }
        int lasted = (int) rising;
        doubt = Math.min(MOST_DOUBT, 2 * doubt);
        start(0, 0);
        return lasted;
    }

    /** The last alarm proved true. */
    public void confirm() {
        doubt = 1;
    }

    /** Starts afresh, as if it had seen this many values with this mean. */
    public void start(int values, double theirMean) {
        count = values;
        mean = theirMean;
        evidence = rising = 0;
    }

    /** The stored form. */
    public double[] toNumbers() {
        return new double[] {count, mean, evidence, rising, doubt};
    }

    public static RiseDetector fromNumbers(double[] numbers) {
        RiseDetector detector = new RiseDetector();
        detector.count = numbers[0];
        detector.mean = numbers[1];
        detector.evidence = numbers[2];
        detector.rising = numbers[3];
        detector.doubt = numbers[4];
        return detector;
    }
}

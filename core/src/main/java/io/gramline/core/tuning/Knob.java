package io.gramline.core.tuning;

public final class Knob {
    public static final boolean TRACE = Boolean.getBoolean("trace");

    public static int i(String name, int d) {
        return Integer.getInteger(name, d);
    }

    public static double d(String name, double d) {
        return Double.parseDouble(System.getProperty(name, "" + d));
    }
}

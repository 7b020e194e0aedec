package io.gramline.bench.table;

/** The rows that set a figure beside a peer's, and say whether it meets its target. */
public final class Targets {
    private Targets() {}

    public static void header() {
        Table.header("what", "Gramline", "against", "its figure", "ratio", "target");
    }

    public static void faster(String what, double microseconds, String peer, double peers, int times) {
        double ratio = peers / microseconds;
        Table.row(
                what,
                Table.time(microseconds),
                peer,
                Table.time(peers),
                Table.digits(ratio) + "×",
                verdict(times + "×", ratio >= times));
    }

    public static void share(String what, double perSecond, String peer, double peers, int percent) {
        double ratio = 100 * perSecond / peers;
        Table.row(
                what,
                Table.rate(perSecond),
                peer,
                Table.rate(peers),
                Math.round(ratio) + "%",
                verdict(percent + "%", ratio >= percent));
    }

    public static void within(String what, double microseconds, String peer, double peers, double times) {
        double ratio = microseconds / peers;
        Table.row(
                what,
                Table.time(microseconds),
                peer,
                Table.time(peers),
                Table.digits(ratio) + "×",
                verdict("at most " + times + "×", ratio <= times));
    }

    public static void under(String what, double microseconds, double limit) {
        Table.row(
                what,
                Table.time(microseconds),
                "",
                "",
                "",
                verdict("under " + Table.time(limit), microseconds < limit));
    }

    private static String verdict(String target, boolean met) {
        return met ? target : target + ", **missed**";
    }
}

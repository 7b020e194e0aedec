package io.gramline.core.linalg;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** Picks the routines once. Without C2, wide vectors and hardware FMA, vector code is slower than scalar. */
final class RoutinesChoice {
    static final Routines CHOSEN;
    static final String DESCRIPTION;

    static {
        String obstacle = obstacle();
        CHOSEN = obstacle == null ? new VectorRoutines() : new ScalarRoutines();
        DESCRIPTION = obstacle == null
                ? "vector path in use (" + VectorRoutines.bits() + "-bit)"
                : "scalar path in use, which is several times slower: " + obstacle;
    }

    private RoutinesChoice() {}

    private static @Nullable String obstacle() {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            return "start Java with --add-modules jdk.incubator.vector";
        }
        try {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            if (Integer.parseInt(vm.getVMOption("TieredStopAtLevel").getValue()) < 4) {
                return "the C2 compiler is off";
            }
            if (!Boolean.parseBoolean(vm.getVMOption("UseFMA").getValue())) {
                return "this processor has no fused multiply-add";
            }
        } catch (IllegalArgumentException notHotSpot) {
            return "this JVM is not HotSpot";
        }
        return VectorRoutines.bits() < 128 ? "this processor has no vector unit" : null;
    }
}

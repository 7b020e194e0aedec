package io.gramline.core.regressor;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.Tiles;
import io.gramline.core.sample.Observation;
import io.gramline.core.solver.Support;
import java.util.List;

/**
 * Support points, ready to be compared with rows. Never changed.
 *
 * @param points as the kernel sees them
 */
public record Basis(Recipe recipe, List<Observation> sources, Tiles points) {
    public static Basis of(Recipe recipe, List<Observation> sources) {
        return of(recipe, new Support(recipe.embed(sources, new Matrix()), sources));
    }

    public static Basis of(Recipe recipe, Support support) {
        return new Basis(recipe, List.copyOf(support.sources()), new Tiles().set(support.points()));
    }

    public int size() {
        return sources.size();
    }

    /** Sets {@code out} to the kernel between each embedded point and each support point. */
    public Matrix kernelRows(Matrix embedded, Matrix out) {
        return recipe.kernel().between(embedded, points, out);
    }

    public long heapBytes() {
        return points.heapBytes()
                + sources.stream().mapToLong(Observation::heapBytes).sum();
    }
}

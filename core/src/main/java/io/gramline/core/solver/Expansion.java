package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;

/**
 * The function {@code level + sum of alpha_i k(x_i, x)}. It shares nothing with its solver.
 *
 * @param alpha a row for each output, a column for each support point
 */
public record Expansion(Support support, Matrix alpha, double[] level) {}

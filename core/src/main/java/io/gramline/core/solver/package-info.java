/** Kernel ridge regression within a budget of support points, learnt in blocks, on inputs that are already numbers. */
@NullMarked
package io.gramline.core.solver;

import org.jspecify.annotations.NullMarked;

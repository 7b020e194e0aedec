/** Turns forecasts into intervals and probabilities that match the errors of recent samples. */
@NullMarked
package io.gramline.core.calibration;

import org.jspecify.annotations.NullMarked;

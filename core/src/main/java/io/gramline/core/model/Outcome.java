package io.gramline.core.model;

/**
 * What a sample was predicted to be before it was learnt, and what it was. A classifier's label and prediction are
 * indexes of classes, and both its bounds are the probability of the predicted class.
 *
 * @param number the sample's place in its stream, from 1
 */
public record Outcome(long number, double label, double predicted, double lower, double upper) {}

package io.gramline.core.settings;

public enum Task {
    REGRESSION,
    CLASSIFICATION
}

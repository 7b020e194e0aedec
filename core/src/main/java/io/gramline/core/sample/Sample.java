package io.gramline.core.sample;

public record Sample(Row row, Label label) {}

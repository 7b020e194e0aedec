package io.gramline.streams.snapshot;

import io.gramline.core.model.Model;

/** One version of a key's model. */
public record Served(Model model, long version) {}

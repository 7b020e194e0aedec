package io.gramline.server.table;

/** Whether 01/02/2024 is in February or in January. */
public enum DateOrder {
    DMY,
    MDY
}

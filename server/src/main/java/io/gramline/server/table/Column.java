package io.gramline.server.table;

/**
 * A column of one file, matched to its place in a layout.
 *
 * @param place where the file has it, from 0
 * @param name as the model spells it
 */
record Column(int place, String name, Role role, NumberColumn numbers, DateColumn dates, WordColumn words) {}

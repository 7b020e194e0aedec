package io.gramline.server.table;

import io.gramline.v1.Task;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Gives each column of a file its role: the one the user chose, else the model's, else what its first rows suggest. */
final class Columns {
    private final Table table;
    private final Layout known;
    private final boolean learning;
    private final Vocabulary vocabulary;
    private final Map<String, String> knownByFoldedName = new HashMap<>();
    private final Map<Integer, Role> chosen = new HashMap<>();
    private final List<Integer> targets = new ArrayList<>();
    private final List<NumberColumn> numbers = new ArrayList<>();
    private final List<Column> all = new ArrayList<>();

    Columns(Table table, Layout known, ColumnChoices choices, boolean learning) {
        this.table = table;
        this.known = known;
        this.learning = learning;
        Set<String> exact = new HashSet<>(table.columns());
        known.roles().keySet().stream()
                .filter(name -> !exact.contains(name))
                .forEach(name -> knownByFoldedName.put(Cells.fold(name), name));
        Set<String> asTyped = new HashSet<>();
        choices.categorical().forEach(name -> asTyped.add(modelName(choose(name, Role.CATEGORY, "--categorical"))));
        vocabulary = known.vocabulary().alsoAsTyped(asTyped);
        choices.ignored().forEach(name -> choose(name, Role.IGNORED, "--ignore"));
        if (choices.keyColumn() != null) {
            choose(choices.keyColumn(), Role.KEY, "--key-column");
        }
        if (learning) {
            chooseTargets(choices.targets());
        }
        addNew();
    }

    private int choose(String name, Role role, String option) {
        int place = Cells.indexOf(table.columns(), name);
        if (place < 0) {
            throw new TableException("no column is named " + Cells.quote(name) + " (" + option + "); the file has "
                    + Cells.list(table.columns()));
        }
        Role earlier = chosen.put(place, role);
        if (earlier != null && earlier != role && earlier != Role.CATEGORY) {
            throw new TableException(
                    "column " + Cells.quote(name) + " is named by " + option + " and by another option");
        }
        return place;
    }

    private void chooseTargets(List<String> given) {
        if (!given.isEmpty()) {
            given.stream().distinct().forEach(name -> targets.add(choose(name, Role.TARGET, "--target")));
        } else if (!known.targets().isEmpty()) {
            known.targets()
                    .forEach(name ->
                            targets.add(choose(name, Role.TARGET, "the model's target; --target names another")));
        } else {
            targets.add(lastFreeColumn());
            chosen.put(targets.get(0), Role.TARGET);
        }
        for (int place : targets) {
            String name = modelName(place);
            if (!known.roles().getOrDefault(name, Role.TARGET).features(name).isEmpty()) {
                throw new TableException(
                        "column " + Cells.quote(name) + " is a feature of the model, so it cannot be the target");
            }
        }
    }

    private int lastFreeColumn() {
        int count = table.columns().size();
        for (int back = 0; back < count; back++) {
            int place = Math.floorMod(table.lastColumn() - back, count);
            boolean free = chosen.getOrDefault(place, Role.CATEGORY) == Role.CATEGORY;
            if (free && !table.columns().get(place).isEmpty() && !known.roles().containsKey(modelName(place))) {
                return place;
            }
        }
        throw new TableException("no column is left to be the target; name it with --target");
    }

    private String modelName(int place) {
        String name = table.columns().get(place);
        return known.roles().containsKey(name) ? name : knownByFoldedName.getOrDefault(Cells.fold(name), name);
    }

    /** Takes in the columns that the table has gained, and says whether there were any. */
    boolean addNew() {
        int first = all.size();
        int count = table.columns().size();
        for (int place = first; place < count; place++) {
            numbers.add(new NumberColumn(table, place, this::marksShown));
        }
        for (int place = first; place < count; place++) {
            boolean knownAsDate =
                    known.roles().getOrDefault(modelName(place), Role.OPEN).hasDate();
            DateColumn dates = new DateColumn(table, place, knownAsDate, known.dateOrder());
            Role role = roleOf(place, dates);
            all.add(new Column(place, modelName(place), role, numbers.get(place), dates, words(place, role)));
        }
        return count > first;
    }

    private WordColumn words(int place, Role role) {
        String name = modelName(place);
        if (vocabulary.asTyped().contains(name)
                || (role != Role.CATEGORY && role != Role.OPEN && role != Role.TARGET)) {
            return new WordColumn(name, List.of(), List.of());
        }
        return new WordColumn(
                name,
                role == Role.TARGET ? vocabulary.classes() : vocabulary.categories(name),
                table.sample(place).stream().map(Table.Cell::text).toList());
    }

    private Set<DecimalMark> marksShown() {
        Set<DecimalMark> shown = EnumSet.noneOf(DecimalMark.class);
        numbers.stream().filter(NumberColumn::holdsNumbers).forEach(column -> shown.addAll(column.marksShown()));
        return shown;
    }

    private Role roleOf(int place, DateColumn dates) {
        Role role = chosen.get(place);
        if (role != null) {
            return role;
        }
        role = known.roles().get(modelName(place));
        if (role != null) {
            boolean replaced = role == Role.TARGET || (role == Role.KEY && chosen.containsValue(Role.KEY));
            return replaced ? Role.IGNORED : role;
        }
        if (!learning || table.columns().get(place).isEmpty()) {
            return Role.IGNORED;
        }
        if (table.sample(place).isEmpty()) {
            return Role.OPEN;
        }
        return Objects.requireNonNullElse(
                dates.role(), numbers.get(place).holdsNumbers() ? Role.NUMBER : Role.CATEGORY);
    }

    List<Column> all() {
        return all;
    }

    List<Column> targets() {
        return targets.stream().map(all::get).toList();
    }

    /** The layout of this file alone. */
    Layout layout() {
        Map<String, Role> roles = new LinkedHashMap<>();
        DateOrder dateOrder = null;
        for (Column column : all) {
            if (!column.name().isEmpty()) {
                roles.put(column.name(), column.role());
            }
            dateOrder = dateOrder == null && column.role().hasDate()
                    ? column.dates().order()
                    : dateOrder;
        }
        return new Layout(
                roles,
                learning ? targets().stream().map(Column::name).toList() : known.targets(),
                task(),
                dateOrder,
                vocabulary);
    }

    private Task task() {
        if (known.task() != Task.TASK_UNSPECIFIED || !learning) {
            return known.task();
        }
        if (targets.size() > 1) {
            return Task.TASK_REGRESSION;
        }
        Column target = targets().get(0);
        List<Table.Cell> labels = table.sample(target.place());
        if (labels.isEmpty() && !table.isEmpty()) {
            throw new TableException("the target, column " + Cells.quote(target.name())
                    + ", is empty in the first rows; name another with --target, or say --task");
        }
        if (target.dates().role() != null) {
            throw new TableException("the target, column " + Cells.quote(target.name())
                    + ", holds dates or times; name another with --target");
        }
        if (target.numbers().mixesUnits()) {
            throw new TableException("the target, column " + Cells.quote(target.name())
                    + ", has numbers in several units; convert them to one, or say --task classification");
        }
        boolean booleans = labels.stream().anyMatch(cell -> Cells.isBoolean(cell.text()));
        return target.numbers().holdsNumbers() && !booleans ? Task.TASK_REGRESSION : Task.TASK_CLASSIFICATION;
    }

    /** The named columns that neither the user nor the model says anything about. */
    List<String> unknown() {
        return all.stream()
                .filter(column -> !chosen.containsKey(column.place()))
                .map(Column::name)
                .filter(name -> !name.isEmpty() && !known.roles().containsKey(name))
                .toList();
    }

    /** The columns that became categories only because their numbers have several units. */
    List<String> withMixedUnits() {
        return all.stream()
                .filter(column -> column.role() == Role.CATEGORY
                        && !chosen.containsKey(column.place())
                        && column.numbers().mixesUnits())
                .map(Column::name)
                .toList();
    }

    /** The places, from 1, of the columns that have values but no name. */
    List<String> unnamed() {
        return all.stream()
                .filter(column ->
                        column.name().isEmpty() && !table.sample(column.place()).isEmpty())
                .map(column -> Integer.toString(column.place() + 1))
                .toList();
    }
}

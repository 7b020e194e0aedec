package io.gramline.server.api;

import com.google.protobuf.Descriptors.FieldDescriptor;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.streams.topic.ModelOptions;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.UpdateModelRequest;
import java.util.Collection;

/** Works out the settings that an update leads to. */
final class SettingsUpdate {
    private SettingsUpdate() {}

    static ModelSettings apply(ModelSettings current, UpdateModelRequest request) {
        ModelSettings given = request.getSettings();
        Collection<FieldDescriptor> fields = request.getUpdateMask().getPathsCount() == 0
                ? given.getAllFields().keySet()
                : request.getUpdateMask().getPathsList().stream()
                        .map(SettingsUpdate::field)
                        .toList();
        if (fields.isEmpty()) {
            throw new InvalidInputException("the update names no setting to change");
        }
        ModelSettings.Builder changed = current.toBuilder();
        for (FieldDescriptor field : fields) {
            changed.clearField(field);
            if (given.getAllFields().containsKey(field)) {
                changed.setField(field, given.getField(field));
            }
        }
        ModelSettings settings = changed.build();
        ModelOptions.check(settings);
        return settings;
    }

    private static FieldDescriptor field(String name) {
        FieldDescriptor field = ModelSettings.getDescriptor().findFieldByName(name);
        if (field == null) {
            throw new InvalidInputException("update_mask names " + InvalidInputException.quote(name)
                    + ", which is not a setting; expected a name such as half_life");
        }
        return field;
    }
}

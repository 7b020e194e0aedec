package io.gramline.streams.routing;

import io.gramline.core.sample.InvalidInputException;

/** What may name a model, a key and a sample. */
public final class Names {
    private static final int MODEL_LENGTH = 128;
    private static final int KEY_LENGTH = 256;

    private Names() {}

    public static void check(String model, String key) {
        if (model.isBlank()) {
            throw new InvalidInputException("no model is named: set 'model'");
        }
        checkLength("a model's name", model, MODEL_LENGTH);
        for (int i = 0; i < model.length(); i++) {
            if (model.charAt(i) == '/' || Character.isISOControl(model.charAt(i))) {
                throw new InvalidInputException("a model's name may not hold a slash or a control character");
            }
        }
        checkKey(key);
    }

    public static void checkKey(String key) {
        checkLength("a key", key, KEY_LENGTH);
    }

    public static void checkId(String id) {
        checkLength("an id", id, KEY_LENGTH);
    }

    private static void checkLength(String what, String text, int most) {
        if (text.length() > most) {
            throw new InvalidInputException(what + " may have " + most + " characters; this has " + text.length());
        }
    }
}

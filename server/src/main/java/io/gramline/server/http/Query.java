package io.gramline.server.http;

import com.google.common.primitives.Ints;
import io.gramline.core.sample.InvalidInputException;
import io.vertx.ext.web.RoutingContext;

/** The parameters in a request's path and query. One that is absent has protobuf's default. */
record Query(RoutingContext call) {
    String text(String name) {
        try {
            String inPath = call.pathParam(name);
            return inPath != null ? inPath : call.request().getParam(name, "");
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException("the query is malformed");
        }
    }

    int number(String name) {
        Integer number = Ints.tryParse(text(name).isEmpty() ? "0" : text(name));
        if (number == null) {
            throw new InvalidInputException(name + " must be a whole number");
        }
        return number;
    }

    boolean flag(String name) {
        return switch (text(name)) {
            case "true" -> true;
            case "false", "" -> false;
            default -> throw new InvalidInputException(name + " must be true or false");
        };
    }
}

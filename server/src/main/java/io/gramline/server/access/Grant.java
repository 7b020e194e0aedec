package io.gramline.server.access;

import io.grpc.Status;
import java.util.Set;

/** The scopes that a caller has. */
public record Grant(Set<Scope> scopes) {
    public static final Grant EVERYTHING = new Grant(Set.of(Scope.ADMIN));
    public static final Grant NOTHING = new Grant(Set.of());

    public void require(Scope scope) {
        if (!scopes.contains(scope) && !scopes.contains(Scope.ADMIN)) {
            throw Status.PERMISSION_DENIED
                    .withDescription("this call needs a token with the " + scope + " scope")
                    .asRuntimeException();
        }
    }
}

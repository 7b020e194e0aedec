package io.gramline.server.api;

import io.gramline.server.access.Grant;
import io.gramline.server.limits.CallMemory;
import io.gramline.server.limits.Lease;

/** What one request may do, and the memory that it holds. */
public record Caller(Grant grant, Lease lease) {
    /** For one call from within this process, which no limit of the transports binds. */
    public static Caller trusted() {
        return new Caller(Grant.EVERYTHING, new CallMemory(Long.MAX_VALUE).lease());
    }
}

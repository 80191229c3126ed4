package io.oncegate.store;

import io.oncegate.core.message.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings that every kind of store has.
 *
 * @param encryptionKeys AES-256 keys, of which the first writes and all read; empty for no
 *     encryption
 * @param allowLoss whether a store that may lose records is accepted, and a loss is only reported
 * @param pinnedId the id that the store must have
 */
public record CommonSettings(
    long timeoutMillis, List<Bytes> encryptionKeys, boolean allowLoss, @Nullable String pinnedId) {}

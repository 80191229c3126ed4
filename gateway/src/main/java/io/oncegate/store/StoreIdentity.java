package io.oncegate.store;

import java.util.List;

/**
 * What tells one store from another, and from itself after it was emptied.
 *
 * @param earlierIds the ids of stores whose loss an operator accepted in favour of this one
 * @param inherited whether it held anything when it got its id, which format 1 did not give it
 * @param since the store's time when it got its id
 */
public record StoreIdentity(String id, List<String> earlierIds, boolean inherited, long since) {
  /** Whether whoever last knew a store by this id may go on with this one. */
  public boolean continues(String knownId) {
    return id.equals(knownId) || earlierIds.contains(knownId);
  }
}

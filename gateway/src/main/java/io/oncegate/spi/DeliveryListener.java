package io.oncegate.spi;

/** Hears what becomes of events. A receiver is given by its name, which is that of its queue. */
public interface DeliveryListener {
  /** What came of one try. */
  enum PostResult {
    DELIVERED,
    /** The receiver answered with something other than a 2xx. */
    REFUSED,
    /** The receiver was not reached, or did not answer in time. */
    UNANSWERED,
    /** This instance cannot decrypt or read the event. */
    UNREADABLE,
    /** Its receiver is gone, and none of this instance's wants it. */
    UNWANTED
  }

  /** This instance begins to take a queue's events. */
  void onServing(String receiver);

  void onTry(String receiver, PostResult result);

  void onGivenUp(String receiver);
}

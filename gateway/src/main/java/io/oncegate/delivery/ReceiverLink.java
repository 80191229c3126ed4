package io.oncegate.delivery;

import io.oncegate.notify.Receiver;
import io.oncegate.spi.ReceiverClient;

/** A receiver, and the client that reaches it. */
record ReceiverLink(Receiver receiver, ReceiverClient client) {}

package io.oncegate.loadtest.chaos.workload;

/** The one try of a caller that does not retry, and when its reply reached the queue. */
public record OnlyTry(long endedAtMillis, CallerReply reply) {}

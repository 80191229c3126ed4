package io.oncegate.loadtest.chaos.workload;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A log of every final answer that the callers reported for one account, with a count of the rest.
 */
public final class AnswerLog {
  /** A reply, and when it reached the queue. */
  public record TimedReply(long atMillis, CallerReply reply) {}

  private static final Pattern ERROR_CODE = Pattern.compile("\"code\":\\s*\"(\\w+)\"");

  private final Map<String, List<TimedReply>> finals = new HashMap<>();
  private final Map<String, Integer> tally = new TreeMap<>();

  public synchronized void add(String reference, CallerReply reply) {
    tally.merge(label(reply), 1, Integer::sum);
    if (reply.isFinal()) {
      finals
          .computeIfAbsent(reference, any -> new ArrayList<>(2))
          .add(new TimedReply(System.currentTimeMillis(), reply));
    }
  }

  public synchronized List<TimedReply> of(String reference) {
    return List.copyOf(finals.getOrDefault(reference, List.of()));
  }

  public synchronized Map<String, Integer> tally() {
    return new TreeMap<>(tally);
  }

  private static String label(CallerReply reply) {
    if (reply.status() == 0) {
      return "no answer";
    }
    Matcher code = ERROR_CODE.matcher(reply.body());
    return (reply.status() + " " + (code.find() ? code.group(1) : reply.mark())).strip();
  }
}

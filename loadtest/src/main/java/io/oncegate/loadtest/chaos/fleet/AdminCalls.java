package io.oncegate.loadtest.chaos.fleet;

import io.oncegate.loadtest.chaos.workload.CallerReply;
import io.oncegate.loadtest.chaos.workload.HttpCalls;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.UUID;
import java.util.regex.Pattern;
import tools.jackson.databind.json.JsonMapper;

/** Calls to one gateway's admin listener. A gateway that is down gives the status 0. */
record AdminCalls(int port) {
  static final String TOKEN = UUID.randomUUID().toString();

  CallerReply get(String target) {
    return HttpCalls.admin(port, TOKEN, target, null);
  }

  CallerReply post(String target, Map<String, ?> fields) {
    return HttpCalls.admin(port, TOKEN, target, JsonMapper.shared().writeValueAsString(fields));
  }

  /** The value of a metric without labels, if the gateway answers and has it. */
  OptionalDouble gauge(String name) {
    return Pattern.compile("^" + name + " (\\S+)", Pattern.MULTILINE)
        .matcher(get("/metrics").body())
        .results()
        .mapToDouble(match -> Double.parseDouble(match.group(1)))
        .findFirst();
  }
}

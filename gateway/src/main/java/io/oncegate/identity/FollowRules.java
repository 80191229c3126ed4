package io.oncegate.identity;

import io.oncegate.core.Follow;
import io.oncegate.core.Request;
import io.oncegate.core.Response;
import org.jspecify.annotations.Nullable;

/** A route's way from a provider's "I have that already" to the thing that it has. */
public record FollowRules(ResponseMatcher when, RequestTemplate request, int status)
    implements Follow {
  @Override
  public boolean appliesTo(Response response) {
    return when.test(response);
  }

  @Override
  public @Nullable Request next(Request sent, Response response) {
    try {
      return request.fill(sent, new ResponseView(response)::text);
    } catch (Unreadable e) {
      return null;
    }
  }
}

package io.oncegate.lookup;

import io.oncegate.content.RequestView;
import io.oncegate.content.ResponseMatcher;
import io.oncegate.content.ResponseView;
import io.oncegate.content.Source;
import io.oncegate.content.UnreadableContentException;
import io.oncegate.core.message.Request;
import io.oncegate.core.message.Response;
import io.oncegate.core.policy.Lookup;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A route's lookup.
 *
 * @param keyPlace where the gateway writes the provider's key, if anywhere
 */
public record LookupRules(
    RequestTemplate request,
    @Nullable Source keyPlace,
    ResponseMatcher found,
    ResponseMatcher absent,
    LookupAnswer answer,
    boolean sendsOnAbsent,
    boolean beforeFirstSend)
    implements Lookup {
  @Override
  public @Nullable Request question(
      Request about,
      Map<String, String> pathParams,
      @Nullable String key,
      @Nullable String providerKey) {
    RequestView view = new RequestView(about, pathParams);
    try {
      return request.fill(
          about,
          source -> {
            // The provider never saw what the caller wrote at that place, and would report it
            // absent.
            if (source.scheme() == Source.Scheme.PROVIDER_KEY || source.isSameAs(keyPlace)) {
              return providerKey;
            }
            return source.scheme() == Source.Scheme.KEY ? key : view.read(source);
          });
    } catch (UnreadableContentException e) {
      return null;
    }
  }

  @Override
  public Result read(Response reply) {
    ResponseView view = new ResponseView(reply);
    boolean isFound = matches(found, view);
    if (isFound == matches(absent, view)) {
      return new Inconclusive(
          "the reply ("
              + reply.status()
              + ") matches "
              + (isFound ? "both found and absent" : "neither found nor absent"));
    }
    try {
      return isFound ? new Present(answer.of(view)) : new Absent();
    } catch (UnreadableContentException e) {
      return new Inconclusive(String.valueOf(e.getMessage()));
    }
  }

  /** An error page lacks the action too, so a matcher that names no status needs a 2xx. */
  private static boolean matches(ResponseMatcher matcher, ResponseView view) {
    return (matcher.namesAStatus() || view.response().isSuccess()) && matcher.test(view);
  }
}

package io.oncegate.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads sources from one request, and writes the provider's key into it. */
public final class RequestView {
  private static final int MAX_VALUE_BYTES = 1 << 16;

  private final Request request;
  private final Map<String, String> pathParams;
  private final String contentType;
  private @Nullable Form form;
  private boolean formRead;

  public RequestView(Request request, Map<String, String> pathParams) {
    this.request = request;
    this.pathParams = pathParams;
    this.contentType = requireNonNullElse(request.headers().first("Content-Type"), "");
  }

  public Request request() {
    return request;
  }

  public String contentType() {
    return contentType;
  }

  public boolean saysJson() {
    if (contentType.equals("application/json")) {
      return true;
    }
    int end = contentType.indexOf(';');
    String type =
        (end < 0 ? contentType : contentType.substring(0, end)).strip().toLowerCase(Locale.ROOT);
    return type.endsWith("/json") || type.endsWith("+json");
  }

  /** The body's fields, if its content type says that it is a form and it parses as one. */
  public @Nullable Form form() {
    if (!formRead) {
      formRead = true;
      if (typeStartsWith("application/x-www-form-urlencoded")) {
        form = new UrlEncodedForm(request.body().array());
      } else if (typeStartsWith("multipart/")) {
        form = MultipartForm.parse(contentType, request.body().array());
      }
    }
    return form;
  }

  public Form query() {
    return new UrlEncodedForm(requireNonNullElse(request.query(), "").getBytes(ISO_8859_1));
  }

  /** Null if the request has no such value. */
  public @Nullable String read(Source source) {
    return switch (source.scheme()) {
      case HEADER -> header(request.headers(), source);
      case JSON -> new JsonText(request.body().array()).text(source);
      case FORM -> field(form(), source);
      case QUERY -> field(query(), source);
      case PATH ->
          source.equals(Source.WHOLE_PATH)
              ? WholePath.of(request.path())
              : pathParams.get(source.name());
      case KEY, PROVIDER_KEY -> null;
    };
  }

  /** The request with the text at that place, and all else as the caller wrote it. */
  public Request with(Source place, String text) {
    Headers headers = request.headers();
    Bytes body = request.body();
    if (place.scheme() == Source.Scheme.HEADER) {
      String value = WireText.asHeaderValue(text);
      if (value == null) {
        throw UnreadableContentException.because(
            "The key has characters that " + place + " cannot carry.");
      }
      headers = headers.with(place.name(), value);
    } else {
      body = Bytes.wrap(bodyWith(place, text));
    }
    return new Request(request.method(), request.path(), request.query(), headers, body);
  }

  public RequestView withHeader(Source header, String text) {
    return new RequestView(with(header, text), pathParams);
  }

  static @Nullable String header(Headers headers, Source source) {
    String value = null;
    for (Headers.Field field : headers.fields()) {
      if (field.is(source.name())) {
        value = same(value, field.value().getBytes(ISO_8859_1), source);
      }
    }
    return value;
  }

  private byte[] bodyWith(Source place, String text) {
    if (place.scheme() == Source.Scheme.JSON) {
      return new JsonText(request.body().array()).with(place, text);
    }
    Form fields = form();
    if (fields == null) {
      throw UnreadableContentException.because(
          "The provider's key goes to " + place + ", and the body is not a form.");
    }
    return fields.with(place, text);
  }

  private static @Nullable String field(@Nullable Form form, Source source) {
    String value = null;
    for (Form.FormField field : form == null ? List.<Form.FormField>of() : form.named(source)) {
      if (field.to() - field.from() > MAX_VALUE_BYTES) {
        throw UnreadableContentException.because("The value of " + source + " is too long.");
      }
      value = same(value, field.value(), source);
    }
    return value;
  }

  /** Guessing between two values could give one action two keys. */
  private static String same(@Nullable String earlier, byte[] bytes, Source source) {
    String text = WireText.decode(bytes);
    if (text == null) {
      throw UnreadableContentException.because("The value of " + source + " is not UTF-8.");
    }
    if (earlier != null && !earlier.equals(text)) {
      throw UnreadableContentException.because(
          "The request has two different values for " + source + ".");
    }
    return text;
  }

  private boolean typeStartsWith(String prefix) {
    return contentType.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}

package io.oncegate.store.codec;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One Protocol Buffers message, read. A fault in it ends in an {@link IllegalArgumentException}.
 */
final class FieldReader {
  private record Occurrence(int field, Object value) {}

  private final List<Occurrence> known = new ArrayList<>();
  private final @Nullable Object[] latest;
  private final ByteArrayOutputStream unknown = new ByteArrayOutputStream(0);

  /**
   * Fields up to {@code lastKnown} are read, and the others are kept as they are.
   *
   * @param knownMarks required fields that are only there to keep earlier releases out
   */
  FieldReader(ByteBuffer message, int lastKnown, int... knownMarks) {
    latest = new Object[lastKnown + 1];
    int offset = message.arrayOffset() + message.position();
    CodedInputStream in =
        CodedInputStream.newInstance(message.array(), offset, message.remaining());
    try {
      while (!in.isAtEnd()) {
        int start = in.getTotalBytesRead();
        int tag = in.readTag();
        int field = WireFormat.getTagFieldNumber(tag);
        if (field <= lastKnown) {
          latest[field] = value(in, tag);
          known.add(new Occurrence(field, latest[field]));
        } else if (IntStream.of(knownMarks).anyMatch(mark -> mark == field)) {
          in.skipField(tag);
        } else if (field < Format2.FIRST_REQUIRED && in.skipField(tag)) {
          unknown.write(message.array(), offset + start, in.getTotalBytesRead() - start);
        } else {
          throw new IllegalArgumentException();
        }
      }
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static Object value(CodedInputStream in, int tag) throws IOException {
    return switch (WireFormat.getTagWireType(tag)) {
      case WireFormat.WIRETYPE_VARINT -> in.readSInt64();
      case WireFormat.WIRETYPE_LENGTH_DELIMITED -> Bytes.wrap(in.readByteArray());
      default -> throw new IllegalArgumentException();
    };
  }

  boolean has(int field) {
    return latest[field] != null;
  }

  long number(int field) {
    return as(Long.class, requireNonNullElse(latest[field], 0L));
  }

  int integer(int field) {
    long value = number(field);
    if (value != (int) value) {
      throw new IllegalArgumentException();
    }
    return (int) value;
  }

  boolean flag(int field) {
    return number(field) != 0;
  }

  Bytes bytes(int field) {
    return as(Bytes.class, requireNonNullElse(latest[field], Bytes.EMPTY));
  }

  String text(int field) {
    return bytes(field).toUtf8();
  }

  @Nullable String textOrNull(int field) {
    return has(field) ? text(field) : null;
  }

  List<String> texts(int field) {
    return each(field, Bytes::toUtf8);
  }

  Headers headers(int nameField, int valueField) {
    List<String> names = texts(nameField);
    List<String> values = texts(valueField);
    Payloads.require(names.size() == values.size());
    return new Headers(
        IntStream.range(0, names.size())
            .mapToObj(i -> new Headers.Field(names.get(i), values.get(i)))
            .toList());
  }

  /** The elements of a repeated field. */
  <T> List<T> each(int field, Function<Bytes, T> read) {
    List<T> elements = new ArrayList<>();
    for (Occurrence occurrence : known) {
      if (occurrence.field() == field) {
        elements.add(read.apply(as(Bytes.class, occurrence.value())));
      }
    }
    return List.copyOf(elements);
  }

  Bytes unknownFields() {
    return unknown.size() == 0 ? Bytes.EMPTY : Bytes.wrap(unknown.toByteArray());
  }

  private static <T> T as(Class<T> type, Object value) {
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException();
    }
    return type.cast(value);
  }
}

package io.oncegate.store.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes one Protocol Buffers message. Numbers are {@code sint64}. */
final class FieldWriter {
  private static final int MAX_OVERHEAD_BYTES = 16;

  /** Holds a usual record without growing. */
  private static final int SPARE_BYTES = 768;

  private byte[] buffer;
  private int flushed;
  private CodedOutputStream out;

  FieldWriter(int expectedBytes) {
    buffer = new byte[expectedBytes];
    out = CodedOutputStream.newInstance(buffer);
  }

  static FieldWriter forRecord() {
    return new FieldWriter(SPARE_BYTES);
  }

  private interface Output {
    void writeTo(CodedOutputStream out) throws IOException;
  }

  /** Writes the number even if it is 0, for a field whose presence means something. */
  FieldWriter always(int field, long value) {
    return write(0, stream -> stream.writeSInt64(field, value));
  }

  FieldWriter number(int field, long value) {
    return value == 0 ? this : always(field, value);
  }

  FieldWriter flag(int field, boolean value) {
    return number(field, value ? 1 : 0);
  }

  FieldWriter bytes(int field, Bytes value) {
    return value.size() == 0 ? this : element(field, value);
  }

  /** Writes the bytes even if there are none, since each element of a repeated field counts. */
  FieldWriter element(int field, Bytes value) {
    return write(value.size(), stream -> stream.writeByteArray(field, value.array()));
  }

  FieldWriter headers(int nameField, int valueField, Headers headers) {
    for (Headers.Field line : headers.fields()) {
      text(nameField, line.name()).text(valueField, line.value());
    }
    return this;
  }

  FieldWriter text(int field, String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return write(encoded.length, stream -> stream.writeByteArray(field, encoded));
  }

  FieldWriter textIfAny(int field, String text) {
    return text.isEmpty() ? this : text(field, text);
  }

  FieldWriter textOrNull(int field, @Nullable String text) {
    return text == null ? this : text(field, text);
  }

  FieldWriter message(int field, FieldWriter message) {
    int size = message.size();
    return write(size, stream -> stream.writeByteArray(field, message.buffer, 0, size));
  }

  /** Whole fields, tags included, as they were read. */
  FieldWriter fields(Bytes raw) {
    return write(raw.size(), stream -> stream.writeRawBytes(raw.array()));
  }

  ByteBuffer toBuffer() {
    return ByteBuffer.wrap(buffer, 0, size());
  }

  Bytes toBytes() {
    return Bytes.wrap(Arrays.copyOf(buffer, size()));
  }

  private int size() {
    return flushed + out.getTotalBytesWritten();
  }

  private FieldWriter write(int contentBytes, Output output) {
    if (out.spaceLeft() < contentBytes + MAX_OVERHEAD_BYTES) {
      // A body is the only large part and comes nearly last, so doubling would only waste memory.
      flushed = size();
      buffer = Arrays.copyOf(buffer, flushed + contentBytes + SPARE_BYTES);
      out = CodedOutputStream.newInstance(buffer, flushed, buffer.length - flushed);
    }
    try {
      output.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }
}

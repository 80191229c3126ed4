package io.oncegate.core.message;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Immutable header fields in their order on the wire. Names compare without case. Each character of
 * a value stands for one byte (ISO-8859-1), so any value is relayed exactly.
 */
public record Headers(List<Field> fields) {
  public static final Headers NONE = new Headers(List.of());

  /** One header line. */
  public record Field(String name, String value) {
    public boolean is(String other) {
      // The usual spelling is compared first, which is several times quicker.
      return name.length() == other.length()
          && (name.equals(other) || name.equalsIgnoreCase(other));
    }

    /** Leaves the value out: it may be a credential. */
    @Override
    public String toString() {
      return name;
    }
  }

  public Headers {
    fields = List.copyOf(fields);
  }

  public static Headers of(String... namesAndValues) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      fields.add(new Field(namesAndValues[i], namesAndValues[i + 1]));
    }
    return new Headers(fields);
  }

  public @Nullable String first(String name) {
    for (Field field : fields) {
      if (field.is(name)) {
        return field.value();
      }
    }
    return null;
  }

  public List<String> all(String name) {
    List<String> values = new ArrayList<>(1);
    for (Field field : fields) {
      if (field.is(name)) {
        values.add(field.value());
      }
    }
    return values;
  }

  public Headers without(String name) {
    return first(name) == null
        ? this
        : new Headers(fields.stream().filter(field -> !field.is(name)).toList());
  }

  /** These fields with exactly one of the given name, whatever the case of those it replaces. */
  public Headers with(String name, String value) {
    List<Field> changed = new ArrayList<>(without(name).fields);
    changed.add(new Field(name, value));
    return new Headers(changed);
  }

  /** These fields with each of the others in place of those of its name. */
  public Headers with(Headers others) {
    Headers all = this;
    for (Field field : others.fields) {
      all = all.with(field.name(), field.value());
    }
    return all;
  }
}

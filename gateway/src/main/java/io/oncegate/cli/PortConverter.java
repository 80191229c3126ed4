package io.oncegate.cli;

import picocli.CommandLine;

/** Reads a port from the command line. */
final class PortConverter implements CommandLine.ITypeConverter<Integer> {
  private static final int MAX_PORT = 65_535;

  @Override
  public Integer convert(String text) {
    if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > MAX_PORT) {
      throw new CommandLine.TypeConversionException("a port is a number from 0 to " + MAX_PORT);
    }
    return Integer.valueOf(text);
  }
}

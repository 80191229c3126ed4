package io.oncegate.config.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.oncegate.config.Config;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.Environment;
import io.oncegate.config.yaml.NodeSchema;
import io.oncegate.config.yaml.YamlReader;
import io.oncegate.store.StoreType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Loads a configuration from a file, from text or from command-line options. */
public final class ConfigLoader {
  private static final String COMMAND_LINE = "command line";

  private final StoreReader stores;
  private final Map<String, String> options;

  /** The last of {@code storeTypes} is used when a file chooses none. */
  public ConfigLoader(List<StoreType> storeTypes) {
    this(new StoreReader(storeTypes), Map.of());
  }

  private ConfigLoader(StoreReader stores, Map<String, String> options) {
    this.stores = stores;
    this.options = options;
  }

  /** A loader that lays these settings, by dotted key, over each file that it reads. */
  public ConfigLoader with(Map<String, String> options) {
    return new ConfigLoader(stores, Map.copyOf(options));
  }

  /** Every setting of a file. */
  public NodeSchema schema() {
    return ConfigReader.schema(stores);
  }

  /** Loads a file. Relative paths in it are relative to its directory. */
  public Config load(Path file, Map<String, String> env) throws ConfigException {
    return loadInPlaceOf(file, file, env);
  }

  /** Loads a copy of a file, such as an earlier version, with the original's relative paths. */
  public Config loadInPlaceOf(Path file, Path original, Map<String, String> env)
      throws ConfigException {
    try (InputStream yaml = Files.newInputStream(file)) {
      return read(yaml, file.toString(), original.toAbsolutePath().resolveSibling(""), env);
    } catch (NoSuchFileException e) {
      throw new ConfigException(file + ": no such file");
    } catch (IOException e) {
      throw new ConfigException(file + ": cannot be read (" + e.getClass().getSimpleName() + ")");
    }
  }

  /** Loads text. {@code fileName} appears in messages; relative paths start at {@code baseDir}. */
  public Config parse(String yaml, String fileName, Path baseDir, Map<String, String> env)
      throws ConfigException {
    return read(new ByteArrayInputStream(yaml.getBytes(UTF_8)), fileName, baseDir, env);
  }

  /**
   * The configuration of upstreams that need only a URL. Relative paths start at the working
   * directory.
   *
   * @param overrides further settings by dotted key, such as {@code admin.listen}
   */
  public Config forUpstreams(
      Map<String, String> nameToUrl, Map<String, String> overrides, Map<String, String> env)
      throws ConfigException {
    Environment environment = new Environment(env, Path.of(""));
    ConfigNode root = new ConfigNode(COMMAND_LINE, "", new ConfigNode.Blank());
    for (Map.Entry<String, String> upstream : nameToUrl.entrySet()) {
      root =
          nest(
                  root,
                  List.of("upstreams", upstream.getKey(), "url"),
                  upstream.getValue(),
                  environment)
              .over(root);
    }
    return new ConfigReader(Path.of(""), stores).read(overlay(root, overrides, environment));
  }

  private static ConfigNode overlay(
      ConfigNode base, Map<String, String> overrides, Environment environment)
      throws ConfigException {
    ConfigNode root = base;
    for (Map.Entry<String, String> override : overrides.entrySet()) {
      root =
          nest(root, List.of(override.getKey().split("\\.")), override.getValue(), environment)
              .over(root);
    }
    return root;
  }

  private Config read(InputStream yaml, String fileName, Path baseDir, Map<String, String> env)
      throws ConfigException {
    Environment environment = new Environment(env, baseDir);
    ConfigNode file = new YamlReader(fileName, environment).read(yaml);
    if (!options.isEmpty()) {
      // An option would replace a section of the wrong shape, and so hide the mistake.
      schema().check(file);
    }
    return new ConfigReader(baseDir, stores).read(overlay(file, options, environment));
  }

  /** The sections that lead to the value keep the place of {@code under}, for its errors. */
  private static ConfigNode nest(
      ConfigNode under, List<String> keys, String value, Environment environment)
      throws ConfigException {
    if (keys.isEmpty()) {
      return environment.scalar(COMMAND_LINE, under.name(), value, false);
    }
    ConfigNode child =
        nest(under.get(keys.get(0)), keys.subList(1, keys.size()), value, environment);
    return new ConfigNode(
        under.place(), under.name(), new ConfigNode.Entries(Map.of(keys.get(0), child)));
  }
}

package io.oncegate.store.sqlite;

import io.netty.channel.EventLoopGroup;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.store.Backend;
import io.oncegate.store.CommonSettings;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreSettings;
import io.oncegate.store.StoreType;
import io.oncegate.store.codec.RecordCodec;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** The embedded store's settings. */
public record SqliteSettings(Path path, CommonSettings common) implements StoreSettings {
  private static final Section SETTINGS = new Section();
  private static final Setting<ConfigNode> PATH =
      SETTINGS.add(
          "path",
          ValueType.NODE,
          "oncegate-data",
          "The embedded store's directory, used when no other store is set.");

  public static final StoreType TYPE =
      new StoreType(
          "the embedded store",
          SETTINGS,
          PATH,
          (store, paths, common) -> new SqliteSettings(paths.path(PATH.read(store)), common));

  @Override
  public String describe() {
    return "the embedded store in " + path;
  }

  @Override
  public boolean isShared() {
    return false;
  }

  @Override
  public boolean holdsSameRecordsAs(StoreSettings other) {
    return other instanceof SqliteSettings embedded && path.equals(embedded.path);
  }

  @Override
  public List<String> guarantees() {
    return List.of("It is durable: a claim is on disk before its request is sent.");
  }

  @Override
  public List<String> durability(boolean live) {
    return List.of();
  }

  @Override
  public Backend open(EventLoopGroup loops, RecordCodec codec) throws StoreException {
    return SqliteBackend.open(this, loops, codec, System::currentTimeMillis, this::freeDiskBytes);
  }

  /** A directory that is gone has no space at all, but that is a loss and not a full disk. */
  private long freeDiskBytes() {
    File directory = path.toFile();
    long free = directory.getUsableSpace();
    return free > 0 || directory.exists() ? free : Long.MAX_VALUE;
  }
}

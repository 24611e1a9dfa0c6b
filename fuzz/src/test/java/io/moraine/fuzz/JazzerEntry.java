package io.moraine.fuzz;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What Jazzer calls. It reads every class on its class path when it starts, which with the
 * product's libraries takes longer than a short run. So they come later, through a class loader of
 * their own.
 */
public final class JazzerEntry {
  static final String CLASS_PATH_PROPERTY = "fuzz.class.path";

  private static @Nullable Consumer<byte[]> target;

  private JazzerEntry() {}

  @SuppressWarnings("unchecked") // It is a SeededTarget.
  public static void fuzzerInitialize() throws IOException, ReflectiveOperationException {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty(CLASS_PATH_PROPERTY).split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    ClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    target =
        (Consumer<byte[]>)
            loader.loadClass(SeededTarget.class.getName()).getConstructor().newInstance();
  }

  public static void fuzzerTestOneInput(byte[] input) {
    requireNonNull(target).accept(input);
  }
}

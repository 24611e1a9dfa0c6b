package io.moraine.server.permissions;

import io.moraine.testkit.Project;
import io.vertx.ext.web.Router;
import jakarta.ws.rs.HttpMethod;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The routes that the server's compiled classes declare. */
final class Routes {
  /** A method and a path with parameters in braces. */
  record Route(String method, String template) {
    boolean takes(String requestMethod, String url) {
      return method.equals(requestMethod)
          && url.replaceFirst("\\?.*", "").matches(template.replaceAll("\\{[^}]+}", "[^/]+"));
    }
  }

  private Routes() {}

  static List<Route> ofResources() {
    return classes()
        .filter(type -> type.isAnnotationPresent(jakarta.ws.rs.Path.class))
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .flatMap(
            method ->
                Stream.of(method.getAnnotations())
                    .flatMap(
                        annotation ->
                            Stream.ofNullable(
                                annotation.annotationType().getAnnotation(HttpMethod.class)))
                    .map(
                        verb ->
                            new Route(
                                verb.value(), pathOf(method.getDeclaringClass()) + pathOf(method))))
        .toList();
  }

  /** The classes that add routes to Vert.x themselves, whose paths no annotation gives. */
  static List<String> addedByHand() {
    return classes()
        .filter(
            type ->
                Stream.of(type.getDeclaredMethods())
                    .anyMatch(method -> List.of(method.getParameterTypes()).contains(Router.class)))
        .map(Class::getSimpleName)
        .toList();
  }

  private static String pathOf(java.lang.reflect.AnnotatedElement element) {
    var path = element.getAnnotation(jakarta.ws.rs.Path.class);
    return path == null ? "" : path.value();
  }

  private static Stream<Class<?>> classes() {
    Path root = Project.root().resolve("catalog-api/server/target/classes");
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .map(file -> root.relativize(file).toString())
          .filter(name -> name.endsWith(".class"))
          .<Class<?>>map(name -> load(name.replace(".class", "").replace(File.separatorChar, '.')))
          .toList()
          .stream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name, false, Routes.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}

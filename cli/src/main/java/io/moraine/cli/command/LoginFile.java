package io.moraine.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.ApiJson;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The login of one server, in a file that only its owner can read. */
public final class LoginFile {
  private final Path folder;
  private final Path file;

  /** The scheme is part of the name, so that a token given over TLS is never sent without. */
  LoginFile(Path stateFolder, URI server) {
    String host = server.getHost().toLowerCase(Locale.ROOT);
    int usualPort = server.getScheme().equals("https") ? 443 : 80;
    String address =
        server.getScheme()
            + "_"
            + (host.equals("127.0.0.1") ? "localhost" : host)
            + "_"
            + (server.getPort() < 0 ? usualPort : server.getPort())
            + server.getRawPath().replaceAll("/+$", "");
    folder = stateFolder.resolve("logins");
    file = folder.resolve(URLEncoder.encode(address, UTF_8) + ".json");
  }

  public Optional<Login> read() {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      Login login = ApiJson.newMapper().readValue(Files.readAllBytes(file), Login.class);
      if (login == null || login.token() == null) {
        throw new IOException("no token");
      }
      MoraineClient.checkToken(login.token());
      return Optional.of(login);
    } catch (IOException | IllegalArgumentException e) {
      // The cause is left out, as it may quote a token.
      throw new Failure(
          "STATE_FAILURE",
          "Cannot read the login in " + file,
          "Delete that file, and sign in again.");
    }
  }

  public void save(Login login) {
    try {
      Path draft =
          Files.createTempFile(
              createFolder(),
              ".",
              "",
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      Files.write(draft, ApiJson.newMapper().writeValueAsBytes(login));
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unwritable();
    }
  }

  public void delete() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw unwritable();
    }
  }

  /** One process at a time, since a provider may take a refresh token only once. */
  Login update(Login known, UnaryOperator<Login> change) {
    synchronized (LoginFile.class) {
      try (FileChannel lock =
          FileChannel.open(
              createFolder().resolve(".lock"),
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE)) {
        var unused = lock.lock();
        Optional<Login> stored = read();
        Login changed = change.apply(stored.orElse(known));
        // After a logout nothing is written back.
        if (stored.isPresent() && !stored.get().equals(changed)) {
          save(changed);
        }
        return changed;
      } catch (IOException e) {
        throw unwritable();
      }
    }
  }

  private Path createFolder() throws IOException {
    Files.createDirectories(requireNonNull(folder.getParent()));
    return Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  private Failure unwritable() {
    return new Failure(
        "STATE_FAILURE",
        "Cannot write the login to " + file,
        "Point XDG_STATE_HOME at a folder that you can write, or use MORAINE_TOKEN.");
  }
}

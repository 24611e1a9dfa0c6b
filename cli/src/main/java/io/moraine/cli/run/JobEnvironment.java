package io.moraine.cli.run;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Credentials;
import io.moraine.cli.command.Environment;
import io.moraine.cli.command.Failure;
import io.moraine.client.api.ApiHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The caller's environment, with what points a job's clients at a branch. */
final class JobEnvironment {
  /** Tells a run inside the job that its target is a run's branch. */
  static final String RUN_BRANCH = "MORAINE_RUN_BRANCH";

  /** Tells a run inside the job which catalogs would otherwise stay on the outer branch. */
  private static final String RUN_CATALOGS = "MORAINE_RUN_CATALOGS";

  private static final String DEFAULT_CATALOG = "PYICEBERG_DEFAULT_CATALOG";

  private final Environment caller;
  private final Credentials credentials;
  private final String url;
  private final Set<String> catalogs = new TreeSet<>();
  private final Map<String, String> variables;

  JobEnvironment(Context context, List<String> named) {
    caller = context.environment();
    credentials = context.credentials();
    url = context.url().toString().replaceAll("/+$", "");
    variables = new HashMap<>(caller.variables());
    restoreLocale();
    named.forEach(this::addCatalog);
    caller.get(RUN_CATALOGS).ifPresent(list -> List.of(list.split(",")).forEach(this::addCatalog));
    if (catalogs.isEmpty()) {
      // Always set, since a default-catalog in .pyiceberg.yaml would lead the job elsewhere.
      String name = caller.get(DEFAULT_CATALOG).orElse("default");
      addCatalog(name);
      setForPyIceberg(DEFAULT_CATALOG, name);
    }
  }

  Map<String, String> on(String branch) {
    variables.put("MORAINE_URL", url);
    variables.put("MORAINE_ICEBERG_URI", url + "/iceberg");
    variables.put("MORAINE_REF", branch);
    variables.put(RUN_BRANCH, branch);
    variables.put(RUN_CATALOGS, String.join(",", catalogs));
    String author = ApiHeaders.encode(caller.author());
    // The CLI and the Python package find a login themselves, and renew it. PyIceberg cannot.
    Optional<String> token =
        credentials.hasToken() ? Optional.of(credentials.newestToken()) : Optional.empty();
    credentials
        .trust()
        .ifPresent(
            trust ->
                variables.computeIfAbsent(
                    "REQUESTS_CA_BUNDLE", name -> CaBundle.write(trust).toString()));
    for (String catalog : catalogs) {
      String prefix = "PYICEBERG_CATALOG__" + spelling(catalog) + "__";
      setForPyIceberg(prefix + "TYPE", "rest");
      setForPyIceberg(prefix + "URI", url + "/iceberg");
      setForPyIceberg(prefix + "WAREHOUSE", branch);
      setForPyIceberg(prefix + "HEADER__X_MORAINE_AUTHOR", author);
      String delegation = prefix + "HEADER__X_ICEBERG_ACCESS_DELEGATION";
      if (!isSet("AWS_ACCESS_KEY_ID")
          && !isSet(prefix + "S3__ACCESS_KEY_ID")
          && !isSet(delegation)) {
        variables.put(delegation, "vended-credentials,remote-signing");
        // PyIceberg hangs its signer on an S3 client that fsspec would share among tables.
        variables.putIfAbsent("FSSPEC_S3_SKIP_INSTANCE_CACHE", "1");
      }
      token.ifPresent(value -> setForPyIceberg(prefix + "TOKEN", value));
    }
    return Map.copyOf(variables);
  }

  /** PyIceberg reads each underscore of a variable as a dash, and two as the end of the name. */
  private void addCatalog(String name) {
    if (!name.matches("[A-Za-z0-9]+(-[A-Za-z0-9]+)*")) {
      throw Failure.usage(
          "PyIceberg cannot take settings for a catalog named '" + name + "' from the environment",
          "Give the job's catalog a name of letters, digits and single dashes.");
    }
    catalogs.add(name.toLowerCase(Locale.ROOT));
  }

  /** Of several spellings of a variable PyIceberg takes the last, and their order is not ours. */
  private void setForPyIceberg(String name, String value) {
    variables.keySet().removeIf(other -> spelling(other).equals(name));
    variables.put(name, value);
  }

  private boolean isSet(String name) {
    return variables.entrySet().stream()
        .anyMatch(other -> spelling(other.getKey()).equals(name) && !other.getValue().isEmpty());
  }

  private static String spelling(String name) {
    return name.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  /** The launcher may have set LC_ALL for the JVM's sake, and then says what it was. */
  private void restoreLocale() {
    String original = System.getProperty("moraine.caller.LC_ALL");
    if ("unset".equals(original)) {
      variables.remove("LC_ALL");
    } else if (original != null) {
      variables.put("LC_ALL", original);
    }
  }
}

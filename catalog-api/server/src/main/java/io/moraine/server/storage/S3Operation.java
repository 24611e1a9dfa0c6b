package io.moraine.server.storage;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** All that is ever signed. A request is one of these by its method and its exact parameters. */
enum S3Operation {
  GET("GET", Set.of(), Set.of("partNumber")),
  HEAD("HEAD", Set.of(), Set.of("partNumber")),
  /** Only from the start: SeaweedFS follows a marker out of the prefix. */
  LIST(
      "GET",
      Set.of("list-type", "prefix"),
      Set.of("delimiter", "max-keys", "encoding-type", "fetch-owner")),

  PUT("PUT", Set.of(), Set.of()),
  START_UPLOAD("POST", Set.of("uploads"), Set.of()),
  UPLOAD_PART("PUT", Set.of("uploadId", "partNumber"), Set.of()),
  LIST_PARTS("GET", Set.of("uploadId"), Set.of("max-parts", "part-number-marker")),
  COMPLETE_UPLOAD("POST", Set.of("uploadId"), Set.of()),
  ABORT_UPLOAD("DELETE", Set.of("uploadId"), Set.of());

  /** None of these copies, grants, tags, locks or appends. */
  private static final Pattern HARMLESS_HEADER =
      Pattern.compile(
          "x-amz-(content-sha256|date|security-token|te|trailer|decoded-content-length|checksum-.*|sdk-checksum-algorithm|mp-object-size|server-side-encryption.*|storage-class|meta-.*|request-payer|expected-bucket-owner|user-agent)");

  /** Without a real id, a store could take an abort for a delete. */
  private static final Pattern UPLOAD_ID = Pattern.compile("[\\w~=+-][\\w.~=+-]*");

  private final String method;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<String> required;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<String> optional;

  S3Operation(String method, Set<String> required, Set<String> optional) {
    this.method = method;
    this.required = required;
    this.optional = optional;
  }

  /** The request's operation, if that is within reach. */
  static S3Operation allowed(S3Request request, Reach reach) {
    S3Operation operation =
        Stream.of(values())
            .filter(known -> known.describes(request))
            .findFirst()
            .orElseThrow(
                () ->
                    S3Request.refused("engines only read, list and add a table's files")
                        .withHint("Only the catalog deletes files, with `moraine gc`."));
    for (String header : request.headers().keySet()) {
      if (!HARMLESS_HEADER.matcher(header).matches()) {
        throw S3Request.refused("it has the header " + header);
      }
    }
    String key =
        operation == LIST
            ? S3Request.plain(request.query().getOrDefault("prefix", ""))
            : request.key();
    List<Prefix> folders =
        operation == LIST
            ? reach.own()
            : operation.readsFile() ? reach.readable() : reach.writable();
    if (folders.stream().noneMatch(folder -> folder.holds(request.bucket(), key))) {
      throw reach.refusal(
          "The request is not signed: s3://%s/%s is not in a folder of this table that the caller may %s here"
              .formatted(
                  request.bucket(),
                  key,
                  operation == LIST ? "list" : operation.readsFile() ? "read" : "write"));
    } else if (operation.makesFile()
        && (key.toLowerCase(Locale.ROOT).contains(Reach.METADATA_MARK) || key.endsWith("/"))) {
      throw S3Request.refused("only the catalog writes metadata files, and nobody folders");
    }
    return operation;
  }

  private boolean describes(S3Request request) {
    Set<String> names = request.query().keySet();
    return method.equals(request.method())
        && request.key().isEmpty() == (this == LIST)
        && names.containsAll(required)
        // SDKs may add the operation's name.
        && names.stream()
            .allMatch(
                name -> required.contains(name) || optional.contains(name) || name.equals("x-id"))
        && UPLOAD_ID.matcher(request.query().getOrDefault("uploadId", "none")).matches()
        && request.query().getOrDefault("partNumber", "1").matches("[1-9][0-9]{0,4}");
  }

  boolean readsFile() {
    return this == GET || this == HEAD;
  }

  boolean makesFile() {
    return this == PUT || this == START_UPLOAD || this == COMPLETE_UPLOAD;
  }
}

package io.moraine.server.storage;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The IAM policy that narrows the role to a {@link Reach}. */
final class SessionPolicy {
  /**
   * Wildcards and variables. AWS can escape them, but other stores read the escapes differently.
   */
  private static final Pattern SPECIAL = Pattern.compile("[*?$\\[\\]{}]");

  /**
   * In AWS the pattern adds aborting an upload and listing its parts. SeaweedFS has further actions
   * for the steps of an upload, whose names another store may refuse.
   */
  private static final List<String> WRITES = List.of("s3:PutObject", "s3:*part*");

  /** The most that STS takes. */
  private static final int MAX_CHARS = 2048;

  private final String arnStart;
  private final ArrayNode statements = JsonNodeFactory.instance.arrayNode();

  /**
   * @param partition of AWS, such as {@code aws-cn}
   */
  SessionPolicy(String partition, Reach reach) {
    arnStart = "arn:" + partition + ":s3:::";
    add("Allow", List.of("s3:GetObject"), reach.readable().stream().map(this::files));
    for (Prefix folder : reach.own()) {
      // AWS checks a listing against the bucket, and SeaweedFS against the folder.

      add("Allow", List.of("s3:ListBucket"), Stream.of(arnStart + folder.bucket(), files(folder)))
          .putObject("Condition")
          .putObject("StringLike")
          .put("s3:prefix", folder.path() + "*");
    }
    if (!reach.writable().isEmpty()) {
      add("Allow", WRITES, reach.writable().stream().map(this::files));
      add("Deny", WRITES, inBuckets(reach, "*" + Reach.METADATA_MARK + "*"));
    }
    // Some stores follow '..' after they have checked the key.
    add("Deny", List.of("s3:*"), inBuckets(reach, "*/../*"));
  }

  /** The reach without the folders that a policy cannot name, or need not. */
  static Reach expressible(Reach reach) {
    Predicate<Prefix> isPlain = folder -> !SPECIAL.matcher(folder.path()).find();
    List<String> reasons = new ArrayList<>(reach.leftOut());
    reach.readable().stream()
        .filter(isPlain.negate())
        .forEach(
            folder ->
                reasons.add(
                    "The folder " + folder + " has a character that is special in a policy"));
    List<Prefix> own = outermost(reach.own().stream().filter(isPlain).toList());
    List<Prefix> readable = outermost(reach.readable().stream().filter(isPlain).toList());
    var plain =
        new Reach(
            own,
            readable.stream().filter(folder -> !own.contains(folder)).toList(),
            outermost(reach.writable().stream().filter(isPlain).toList()),
            reasons);
    var longest = new SessionPolicy("aws-us-gov", plain);
    longest.allowEncryption();
    if (longest.toString().length() <= MAX_CHARS) {
      return plain;
    }
    reasons.add(
        "The table's folders do not fit into a session policy of %d characters"
            .formatted(MAX_CHARS));
    return new Reach(List.of(), List.of(), List.of(), reasons);
  }

  private static List<Prefix> outermost(List<Prefix> folders) {
    return folders.stream()
        .filter(
            folder ->
                folders.stream().noneMatch(other -> !other.equals(folder) && other.holds(folder)))
        .toList();
  }

  /** Lets S3 use the role's KMS keys for the files that the policy allows. */
  void allowEncryption() {
    add("Allow", List.of("kms:Decrypt", "kms:GenerateDataKey"), Stream.of("*"))
        .putObject("Condition")
        .putObject("StringLike")
        .put("kms:ViaService", "s3.*");
  }

  private String files(Prefix folder) {
    return arnStart + folder.bucket() + "/" + folder.path() + "*";
  }

  private Stream<String> inBuckets(Reach reach, String pattern) {
    return reach.readable().stream().map(folder -> arnStart + folder.bucket() + "/" + pattern);
  }

  private ObjectNode add(String effect, List<String> actions, Stream<String> resources) {
    ObjectNode statement = statements.addObject().put("Effect", effect);
    actions.forEach(statement.putArray("Action")::add);
    resources.distinct().forEach(statement.putArray("Resource")::add);
    return statement;
  }

  @Override
  public String toString() {
    return statements
        .objectNode()
        .put("Version", "2012-10-17")
        .set("Statement", statements)
        .toString();
  }
}

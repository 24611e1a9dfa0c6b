package io.moraine.examples;

import static io.moraine.testkit.S3Server.BUCKET;

import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.s3.S3FileIO;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Requests to the S3 server with the access that a loaded table was given. */
final class S3Calls {
  private S3Calls() {}

  static S3Client s3(Table table) {
    return ((S3FileIO) table.io()).client();
  }

  static String keyIn(Table table, String path) {
    return table.location().split("/", 4)[3] + "/" + path;
  }

  static void put(S3Client s3, String key) {
    s3.putObject(request -> request.bucket(BUCKET).key(key), RequestBody.fromString("rows"));
  }

  static String get(S3Client s3, String key) {
    return s3.getObjectAsBytes(request -> request.bucket(BUCKET).key(key)).asUtf8String();
  }

  static List<String> list(S3Client s3, String prefix) {
    return s3.listObjectsV2(request -> request.bucket(BUCKET).prefix(prefix)).contents().stream()
        .map(S3Object::key)
        .toList();
  }

  /** Aborts one upload, and completes another. */
  static void uploadInParts(S3Client s3, String key) {
    String aborted =
        s3.createMultipartUpload(request -> request.bucket(BUCKET).key(key)).uploadId();
    s3.abortMultipartUpload(request -> request.bucket(BUCKET).key(key).uploadId(aborted));
    String id = s3.createMultipartUpload(request -> request.bucket(BUCKET).key(key)).uploadId();
    String tag =
        s3.uploadPart(
                request -> request.bucket(BUCKET).key(key).uploadId(id).partNumber(1),
                RequestBody.fromString("part"))
            .eTag();
    s3.completeMultipartUpload(
        request ->
            request
                .bucket(BUCKET)
                .key(key)
                .uploadId(id)
                .multipartUpload(
                    upload ->
                        upload.parts(CompletedPart.builder().partNumber(1).eTag(tag).build())));
  }
}

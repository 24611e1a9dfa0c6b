package io.moraine.client.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.client.api.ApiJson;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Writes what {@link BackupReader} reads: a header, blocks, and then the end or a failure. */
public final class BackupWriter {
  private static final ObjectMapper JSON = ApiJson.newMapper();

  private final MessageDigest digest = Frame.newDigest();
  private final DataOutputStream out;

  public BackupWriter(OutputStream out) {
    this.out = new DataOutputStream(new DigestOutputStream(out, digest));
  }

  public void begin(BackupHeader header) throws IOException {
    out.write(Frame.signature());
    frame(Frame.HEADER, JSON.writeValueAsBytes(header));
  }

  public void write(Block block) throws IOException {
    frame(block.kind().code, block.body());
  }

  public void end(long records, long rows) throws IOException {
    var end = new Frame.End(records, rows, HexFormat.of().formatHex(digest.digest()));
    frame(Frame.END, JSON.writeValueAsBytes(end));
    out.flush();
  }

  /** In place of the end: tells the reader why there is none. */
  public void abandon(String reason) throws IOException {
    frame(Frame.FAILURE, reason.getBytes(UTF_8));
    out.flush();
  }

  private void frame(byte kind, byte[] body) throws IOException {
    writeChecked(
        ByteBuffer.allocate(Frame.KIND_AND_LENGTH_BYTES).put(kind).putInt(body.length).array());
    writeChecked(body);
  }

  private void writeChecked(byte[] bytes) throws IOException {
    out.write(bytes);
    out.writeInt(Frame.checksum(bytes));
  }
}

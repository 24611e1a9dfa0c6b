package io.moraine.server.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.api.AuditKind;
import io.moraine.testkit.SelfSigned;
import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CredentialsTest {
  private static final String KEY = "ab".repeat(AccessToken.KEY_BYTES);

  @Test
  void anAccessTokenOpensOnlyUnchangedAndWithItsKey() {
    var contents = new AccessToken.Contents("cd".repeat(32), Instant.ofEpochMilli(1234));
    String text = AccessToken.seal(7, KEY, contents).text();

    AccessToken token = AccessToken.parse(text).orElseThrow();
    assertThat(token.open(KEY)).contains(contents);
    assertThat(token.open("ef".repeat(AccessToken.KEY_BYTES))).isEmpty();
    // The last character also holds bits that belong to no byte.
    for (int at = text.indexOf('.') + 1; at < text.length() - 1; at++) {
      String changed =
          text.substring(0, at) + (text.charAt(at) == 'A' ? 'B' : 'A') + text.substring(at + 1);
      assertThat(AccessToken.parse(changed).orElseThrow().open(KEY)).isEmpty();
    }
    assertThat(Secrets.hiddenIn("a " + text + " and " + Secrets.create()))
        .isEqualTo("a [a token] and [a token]");
  }

  @Test
  void anAdministratorsTokenMustBeHardToGuess() {
    assertThat(
            List.of(
                "0123456789abcdefghij",
                "a".repeat(40),
                "0123456789".repeat(4),
                "0123456789abcdef:0123456789abcdefg"))
        .noneMatch(AdminToken::isStrong);
    assertThat(List.of(Secrets.create(), UUID.randomUUID() + "-token"))
        .allMatch(AdminToken::isStrong);
  }

  @Test
  void claimsGiveANameAndRoles() {
    assertThat(
            user(
                "{'sub':'1','name':'Zoë','realm':{'roles':['/b/c','a',7,'']}}",
                "name",
                "realm.roles"))
        .isEqualTo(new UserClaims("1", "Zoë", List.of("a", "b/c")));
    assertThat(
            user("{'sub':'1','https://x.test/groups':'one'}", "sub", "https://x.test/groups")
                .groups())
        .containsExactly("one");
    assertThat(
            user("{'sub':'1','email':'a@x.test','email_verified':true}", "email", "groups").name())
        .isEqualTo("a@x.test");
    assertThatThrownBy(() -> user("{'sub':'1','email':'a@x.test'}", "email", "groups"))
        .hasMessageContaining("not verified");
    assertThatThrownBy(() -> user("{'sub':'1','name':'MORAINE'}", "name", "groups"))
        .hasMessageContaining("catalog's own");
    assertThatThrownBy(() -> user("{'sub':'1','name':'admin '}", "name", "groups"))
        .hasMessageContaining("no usable name");
    assertThatThrownBy(() -> user("{'name':'a'}", "name", "groups"))
        .hasMessageContaining("no subject");
  }

  @Test
  void badCertificateFilesAreNamed(@TempDir Path folder) {
    SelfSigned ec = SelfSigned.create(folder, "EC");
    SelfSigned rsa = SelfSigned.create(folder, "RSA");
    assertThat(TlsSettings.checked(rsa.certificate(), rsa.key()).key()).isEqualTo(rsa.key());
    assertThatThrownBy(() -> TlsSettings.checked(ec.certificate(), rsa.key()))
        .hasMessageContaining("RSA.key does not hold the private key");
    assertThatThrownBy(() -> TlsSettings.checked(ec.certificate(), ec.certificate()))
        .hasMessageContaining("does not hold the private key");
    assertThatThrownBy(() -> TlsSettings.checked(ec.key(), ec.key()))
        .hasMessageContaining("EC.key holds no PEM certificate");
    assertThatThrownBy(() -> TlsSettings.checked(ec.certificate(), folder.resolve("gone")))
        .hasMessageContaining("no such file");
  }

  @Test
  void aBacklogCountsWhatItCannotHold() {
    AuditBacklog backlog = new AuditBacklog();
    for (int request = 0; request < 1000; request++) {
      backlog.add(
          AuditRow.of(
              AuditKind.UNAUTHENTICATED, new Origin(null, null, null, Instant.EPOCH), "GET /", ""));
      backlog.add(
          AuditRow.of(
              AuditKind.DENIED, new Origin("noisy", null, null, Instant.EPOCH), "GET /", ""));
    }
    backlog.add(
        AuditRow.of(AuditKind.DENIED, new Origin("quiet", null, null, Instant.EPOCH), "GET /", ""));

    List<AuditRow> rows = backlog.take();
    assertThat(rows).hasSize(20 + 200 + 1 + 2).anyMatch(row -> "quiet".equals(row.principal));
    assertThat(rows.subList(221, 223))
        .map(row -> row.kind + " " + row.detail.split(" ", 2)[0])
        .containsExactly("DENIED 800", "UNAUTHENTICATED 980");
    assertThat(backlog.take()).isEmpty();
  }

  private static UserClaims user(String json, String nameClaim, String groupsClaim) {
    return UserClaims.of(
        new JsonObject(json.replace('\'', '"')),
        new OidcSettings("issuer", "lake", null, "openid", nameClaim, groupsClaim, null));
  }
}

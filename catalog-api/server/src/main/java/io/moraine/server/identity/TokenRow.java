package io.moraine.server.identity;

import io.moraine.client.api.Token;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stored {@link Token}. Revoking deletes it. */
@Entity
@Table(name = "tokens")
class TokenRow extends PanacheEntityBase {
  @Id
  @GeneratedValue(generator = "token_ids")
  @SequenceGenerator(name = "token_ids", allocationSize = 1)
  long id;

  String principal = "";
  String verifier = "";
  String sealingKey = "";
  @Nullable String description;
  String author = "";
  long timeMillis;
  @Nullable Long expiresMillis;

  static TokenRow of(String principal, String secret, String author, Instant time) {
    TokenRow row = new TokenRow();
    row.principal = principal;
    row.verifier = Secrets.verifierOf(Secrets.proofOf(secret));
    row.sealingKey = HexFormat.of().formatHex(Secrets.randomBytes(AccessToken.KEY_BYTES));
    row.author = author;
    row.timeMillis = time.toEpochMilli();
    return row;
  }

  static Optional<TokenRow> withProof(byte[] proof) {
    return TokenRow.<TokenRow>find("verifier", Secrets.verifierOf(proof)).firstResultOptional();
  }

  @Nullable Instant expiresAt() {
    return expiresMillis == null ? null : Instant.ofEpochMilli(expiresMillis);
  }

  Token toToken(@Nullable String secret) {
    return new Token(
        id, principal, description, author, Instant.ofEpochMilli(timeMillis), expiresAt(), secret);
  }
}

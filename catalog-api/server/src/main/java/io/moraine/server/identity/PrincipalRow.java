package io.moraine.server.identity;

import io.moraine.client.api.Principal;
import io.moraine.client.api.PrincipalKind;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stored {@link Principal}. */
@Entity
@Table(name = "principals")
class PrincipalRow extends PanacheEntityBase {
  @Id String name = "";
  String foldedName = "";

  @Enumerated(EnumType.STRING)
  PrincipalKind kind = PrincipalKind.SERVICE;

  @Nullable String subject;
  String author = "";
  long timeMillis;

  static PrincipalRow of(String name, PrincipalKind kind, String author, Instant time) {
    PrincipalRow row = new PrincipalRow();
    row.name = name;
    row.foldedName = Names.folded(name);
    row.kind = kind;
    row.author = author;
    row.timeMillis = time.toEpochMilli();
    return row;
  }

  /** The principal that has this name, in whatever case. */
  static Optional<PrincipalRow> like(String name) {
    return PrincipalRow.<PrincipalRow>find("foldedName", Names.folded(name)).firstResultOptional();
  }

  static PrincipalRow named(String name) {
    Names.checkLine("A principal's name", name);
    return PrincipalRow.<PrincipalRow>findByIdOptional(name)
        .orElseThrow(
            () ->
                new CatalogException(ErrorCode.PRINCIPAL_NOT_FOUND, "There is no principal " + name)
                    .withHint("`moraine principal create` makes one."));
  }

  Principal toPrincipal() {
    return new Principal(
        name, kind, RoleRow.rolesOf(name), author, Instant.ofEpochMilli(timeMillis));
  }
}

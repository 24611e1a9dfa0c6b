package io.moraine.server.identity;

import io.moraine.core.access.Grant;
import io.moraine.core.access.Privilege;
import io.moraine.core.entry.Name;
import io.moraine.core.revision.Glob;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored {@link Grant}, with the principal or the role that has it. */
@Entity
@Table(name = "grants")
class GrantRow extends PanacheEntityBase {
  @Id
  @GeneratedValue(generator = "grant_ids")
  @SequenceGenerator(name = "grant_ids", allocationSize = 1)
  long id;

  @Nullable String principal;
  @Nullable String roleName;

  @Enumerated(EnumType.STRING)
  Privilege privilege = Privilege.READ;

  String refs = "";
  @Nullable String namespace;
  String author = "";
  long timeMillis;

  static GrantRow of(Grant grant, String author, Instant time) {
    GrantRow row = new GrantRow();
    row.privilege = grant.privilege();
    row.refs = grant.refs().text();
    row.namespace = grant.namespace().isTop() ? null : grant.namespace().toString();
    row.author = author;
    row.timeMillis = time.toEpochMilli();
    return row;
  }

  static List<GrantRow> heldBy(String principal, List<String> roles) {
    return GrantRow.list("principal = ?1 or roleName in ?2 order by id", principal, roles);
  }

  Grant grant() {
    return new Grant(
        privilege, new Glob(refs), namespace == null ? Name.TOP : Name.parse(namespace));
  }

  String subject() {
    return principal == null ? "the role " + roleName : principal;
  }

  io.moraine.client.api.Grant toReply() {
    return new io.moraine.client.api.Grant(
        id,
        principal,
        roleName,
        io.moraine.client.api.Privilege.valueOf(privilege.name()),
        refs,
        namespace,
        author,
        Instant.ofEpochMilli(timeMillis));
  }
}

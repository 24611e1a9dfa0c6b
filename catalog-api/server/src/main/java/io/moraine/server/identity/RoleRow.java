package io.moraine.server.identity;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.util.List;

/** A role that a principal was given. */
@Entity
@Table(name = "role_assignments")
class RoleRow extends PanacheEntityBase {
  @Id
  @GeneratedValue(generator = "role_assignment_ids")
  @SequenceGenerator(name = "role_assignment_ids", allocationSize = 1)
  long id;

  String principal = "";
  String roleName = "";

  static RoleRow of(String principal, String role) {
    RoleRow row = new RoleRow();
    row.principal = principal;
    row.roleName = role;
    return row;
  }

  static List<String> rolesOf(String principal) {
    return RoleRow.<RoleRow>list("principal", principal).stream()
        .map(row -> row.roleName)
        .sorted()
        .toList();
  }
}

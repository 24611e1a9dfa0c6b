package io.moraine.core.access;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Some namespaces, each with all that is below it. */
public record Scope(Set<Name> namespaces) {
  public static final Scope ALL = new Scope(Set.of(Name.TOP));
  public static final Scope NONE = new Scope(Set.of());

  public boolean isAll() {
    return namespaces.contains(Name.TOP);
  }

  public boolean isEmpty() {
    return namespaces.isEmpty();
  }

  public boolean covers(Name namespace) {
    return isAll() || namespaces.stream().anyMatch(namespace::isWithin);
  }

  public boolean covers(EntryKind kind, Name name) {
    return covers(kind.namespaceOf(name));
  }

  public boolean covers(Entry entry) {
    return covers(entry.kind(), entry.name());
  }

  /** Whether a namespace is covered, or lies on the way to one that is. */
  public boolean leadsThrough(Name namespace) {
    return covers(namespace) || namespaces.stream().anyMatch(own -> own.isWithin(namespace));
  }

  /** Whether a listing has the entry's name. */
  public boolean lists(Entry entry) {
    return entry.kind() == EntryKind.NAMESPACE ? leadsThrough(entry.name()) : covers(entry);
  }

  public Scope or(Scope other) {
    return of(Stream.concat(namespaces.stream(), other.namespaces.stream()));
  }

  public Scope and(Scope other) {
    return of(
        Stream.concat(
            namespaces.stream().filter(other::covers),
            other.namespaces.stream().filter(this::covers)));
  }

  /** One of its namespaces that the other does not cover. */
  public Optional<Name> beyond(Scope other) {
    return namespaces.stream()
        .filter(own -> !other.covers(own))
        .min(Comparator.comparing(Name::toString));
  }

  static Scope of(Stream<Name> namespaces) {
    return new Scope(namespaces.collect(Collectors.toUnmodifiableSet()));
  }
}

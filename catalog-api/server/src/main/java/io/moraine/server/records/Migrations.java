package io.moraine.server.records;

/** Flyway's scripts in a location, up to and including a version. */
public record Migrations(String location, int latest) {
  public static final Migrations BUILT_IN = new Migrations("db/migration", Database.SCHEMA_VERSION);

  public Migrations upTo(int version) {
    return new Migrations(location, version);
  }
}

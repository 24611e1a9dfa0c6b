-- A schema that no code knows, for the tests of backup and restore.

create sequence animal_ids;

create table keepers (id int primary key, name text not null);
insert into keepers values (1, 'seeded');

-- Sorts before the table that it refers to, and has a column that needs quotes.
create table animals (
  id bigint primary key,
  keeper int not null references keepers,
  "Order" varchar(20),
  tame boolean,
  weight double precision,
  photo bytea
);

alter table keepers rename column name to full_name;
alter table keepers add column animals bigint;
update keepers set animals = (select count(*) from animals where keeper = keepers.id);

import pickle

import pyarrow as pa
import pytest

from moraine import (
    ChecksFailedError,
    ConflictError,
    JobFailedError,
    MoraineError,
    NoCommitError,
    NotFoundError,
)


def test_publishes_all_tables_in_one_commit_and_deletes_the_branch(lake, shop, caplog):
    before = lake.commit(shop.name).id
    run = lake.run(into=shop.name, message="Nightly load")

    with run as catalog:
        shop.append(catalog, 2)
        catalog.create_table("shop.lines", pa.schema({"id": pa.int64()}))
        assert shop.ids() == [1]

    merge = lake.commit(shop.name)
    assert (merge.id, merge.parents[0]) == (run.result.commit, before)
    assert (merge.message, merge.author) == ("Nightly load", "Zoë")
    assert lake.commit(merge.parents[1]).author == "Zoë"
    assert [entry.name for entry in lake.diff(before, merge.id)] == ["shop.lines", "shop.orders"]
    assert shop.ids() == [1, 2]
    assert run.branch not in [branch.name for branch in lake.branches()]
    assert f"{shop.name} allows direct writes" in caplog.text
    with pytest.raises(RuntimeError, match="only once"), run:
        pass


def test_an_exception_keeps_the_branch(lake, shop):
    with pytest.raises(JobFailedError) as raised, lake.run(into=shop.name) as catalog:
        shop.append(catalog, 2)
        raise KeyError("price")

    error = raised.value
    assert isinstance(error.__cause__, KeyError)
    assert (shop.ids(), shop.ids(error.branch)) == ([1], [1, 2])
    assert f"moraine merge {error.branch} --into {shop.name} -d" in str(error)
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), copy.branch, copy.code) == (str(error), error.branch, "JOB_FAILED")


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), SystemExit(0)])
def test_an_interrupt_stays_what_it_is(lake, shop, caplog, stop):
    run = lake.run(into=shop.name)

    with pytest.raises(type(stop)), run as catalog:
        shop.append(catalog, 2)
        raise stop

    assert (shop.ids(), shop.ids(run.branch)) == ([1], [1, 2])
    assert run.branch in caplog.text


def test_a_job_that_wrote_elsewhere_fails(lake, shop):
    with pytest.raises(NoCommitError) as raised, lake.run(into=shop.name):
        shop.append(lake.catalog(shop.name), 2)

    assert shop.ids(raised.value.branch) == [1]


def test_a_conflict_names_its_table(lake, shop):
    with pytest.raises(ConflictError) as raised, lake.run(into=shop.name) as catalog:
        catalog.drop_table("shop.orders")
        shop.append(lake.catalog(shop.name), 2)

    assert [conflict.name for conflict in raised.value.conflicts] == ["shop.orders"]
    assert lake.ref(raised.value.branch).type == "branch"
    assert shop.ids() == [1, 2]


def test_a_failed_check_keeps_the_branch(lake, shop, caplog):
    shop.protect({"name": "ids", "table": "shop.orders", "unique": ["id"]})

    with pytest.raises(ChecksFailedError, match="ids") as raised, lake.run(into=shop.name) as etl:
        shop.append(etl, 1)

    error = raised.value
    assert [(check.name, check.status) for check in error.checks] == [("ids", "failed")]
    assert (shop.ids(), shop.ids(error.preview), shop.ids(error.branch)) == ([1], [1, 1], [1, 1])
    assert "direct writes" not in caplog.text


def test_a_write_after_the_audit_began_is_never_published(lake, shop):
    def late_writer(preview):
        shop.append(lake.catalog("late"), 3)
        return True

    run = lake.run(into=shop.name, branch="late", checks={"slow": late_writer})
    with pytest.raises(ConflictError) as raised, run as catalog:
        shop.append(catalog, 2)

    assert raised.value.code == "BRANCH_MOVED"
    assert (shop.ids(), shop.ids("late")) == ([1], [1, 2, 3])


def test_inside_moraine_run_the_target_is_that_runs_branch(lake, shop, monkeypatch):
    monkeypatch.setenv("MORAINE_REF", shop.name)

    with lake.run() as catalog:
        shop.append(catalog, 2)

    assert shop.ids() == [1, 2]


def test_takes_over_no_branch_and_invents_no_target(lake, shop):
    with pytest.raises(MoraineError) as raised, lake.run(branch=shop.name):
        pytest.fail("The job ran")
    assert (raised.value.code, raised.value.branch) == ("REF_EXISTS", None)

    with pytest.raises(NotFoundError, match="mian"), lake.run(into="mian"):
        pytest.fail("The job ran")
    with pytest.raises(ValueError, match="empty"):
        lake.run(into="")

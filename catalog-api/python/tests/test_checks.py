from datetime import date

import pytest

from moraine import ChecksFailedError, CliError, Moraine, Verdict

NO_NEGATIVES = {"name": "no-negatives", "sql": "select * from shop.orders where cents < 0"}
DBT = {"name": "dbt", "external": True}


def test_sql_checks_run_in_the_cli(lake, shop):
    shop.protect(NO_NEGATIVES, DBT)
    checks = {"dbt": lambda preview: True}

    with pytest.raises(ChecksFailedError) as raised:
        lake.merge(shop.branch_with(2, cents=-5), into=shop.name, checks=checks)
    result = lake.merge(shop.branch_with(3), into=shop.name, checks=checks)

    assert [(c.name, c.count) for c in raised.value.checks if c.blocks] == [("no-negatives", 1)]
    assert {c.name: c.status for c in result.checks} == {"no-negatives": "passed", "dbt": "passed"}
    assert shop.ids() == [1, 3]


@pytest.mark.parametrize(("cli", "says"), [("/no/moraine", "not found"), ("false", "with 1")])
def test_without_the_cli_sql_checks_are_refused(url, shop, cli, says):
    shop.protect(NO_NEGATIVES)

    with (
        pytest.raises(CliError, match=says) as raised,
        Moraine(url, cli=cli).run(into=shop.name) as etl,
    ):
        shop.append(etl, 2)

    assert (shop.ids(), shop.ids(raised.value.branch)) == ([1], [1, 2])


def test_a_function_sees_the_result_of_the_merge(lake, shop):
    branch = shop.branch_with(2)
    shop.append(lake.catalog(shop.name), 3)

    audit = lake.audit(
        branch, into=shop.name, checks={"all": lambda preview: shop.ids_in(preview) == [1, 2, 3]}
    )

    assert [(c.name, c.kind, c.status) for c in audit.checks] == [("all", "function", "passed")]
    assert shop.ids() == [1, 3]


def test_a_function_without_a_clear_yes_has_failed(lake, shop):
    checks = {
        "none": lambda preview: None,
        "truthy": lambda preview: ["a bad row"],
        "truthy-verdict": lambda preview: Verdict("no"),
        "raises": lambda preview: preview.load_table("shop.missing"),
        "false": lambda preview: False,
    }

    audit = lake.audit(shop.branch_with(2), into=shop.name, checks=checks)

    assert {check.name: check.status for check in audit.checks} == dict.fromkeys(checks, "failed")


def test_an_external_check_blocks_until_it_is_reported_as_passed(lake, shop):
    shop.protect(DBT)
    branch = shop.branch_with(2)

    with pytest.raises(ChecksFailedError, match=r"dbt \(pending\)") as raised:
        lake.merge(branch, into=shop.name, checks={"dtb": lambda preview: True})
    preview = raised.value.preview
    evidence = Verdict(False, "Late", count=30, columns=["day"], rows=[[date(2026, 3, 1)]] * 30)
    failed = lake.report("dbt", preview, evidence)

    assert (failed.status, failed.count, failed.rows) == ("failed", 30, [["2026-03-01"]] * 20)
    assert not lake.audit(branch, into=shop.name).passed

    lake.report("dbt", preview, True)
    assert lake.merge(branch, into=shop.name).outcome == "merged"

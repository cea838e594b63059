"""Each case of `anchorlab check` is seen to hold and to break, on apps whose bugs are known."""

import pytest
from junitparser import JUnitXml
from tests.helpers.awkward_app import PASSWORD, SESSION
from tests.helpers.own_app import check, example_header
from tests.helpers.scenarios import ROOT

from anchorlab.own_app.cases import CASE_IDS

pytestmark = [pytest.mark.interop, pytest.mark.timeout(600)]

ALL_HELD = dict.fromkeys(CASE_IDS, "held")


def check_example(*bugs, **options):
    return check("--example", "--patience", 8, *(word for bug in bugs for word in ("--bug", bug)), **options)


def test_every_case_holds_on_an_app_with_no_bug():
    checked = check_example("none")
    assert (checked.status, checked.verdicts) == (0, ALL_HELD), checked.findings


def test_each_bug_breaks_its_own_case_and_no_other():
    expected = {
        "no-draft": ("draft", "The draft was gone"),
        "memory-only": ("restart", "The thread was gone"),
        "no-heartbeat": ("stall", "The reply stopped at word 6 of 12, and still looked busy"),
        "no-outbox": ("send-offline", "The message was gone, and had never reached the model"),
        "no-dedupe": ("lost-answer", "The model ran twice for one message"),
        "short-prompt": ("already-open", "The model's prompt lacked 2 of 2 earlier turns"),
        "stop-only-hides": ("stop", "The reply grew from 6 to 12 words after Stop"),
        "silent-failure": ("model-breaks", "The reply broke off at word 6, and the page said nothing of it"),
    }
    checked = check_example(*expected)
    assert checked.verdicts == ALL_HELD | {case: "broke" for case, _ in expected.values()}, checked.findings
    assert [checked.findings[case][: len(start)] for case, start in expected.values()] == [
        s for _, s in expected.values()
    ]
    assert checked.status == 1


def test_bugs_that_break_several_cases():
    broken = ("reload-mid", "crash-mid", "cut-mid", "join-mid", "already-open", "two-chats")
    bugs = ("cancel-on-disconnect", "no-broadcast", "shared-prompt", "refuse-offline")
    checked = check_example(*bugs, cases=(*broken, "send-offline"))
    assert checked.verdicts == {"reply": "held", "send-offline": "told"} | dict.fromkeys(broken, "broke"), (
        checked.findings
    )
    assert "prompt held words of another conversation" in checked.findings["two-chats"]


def test_a_page_that_forgets_its_thread_or_never_reconnects():
    checked = check_example("forget-thread", "no-reconnect", cases=("reload-after", "cut-mid"))
    assert checked.verdicts == {"reply": "held", "reload-after": "broke", "cut-mid": "broke"}


def test_with_one_thread_for_all_each_case_gets_the_verdict_that_it_gets_alone():
    checked = check_example("global-thread", cases=("two-chats", "stop", "cut-mid", "model-breaks"))
    assert checked.verdicts == dict.fromkeys(checked.verdicts, "held") | {"two-chats": "broke"}, checked.findings


def test_nothing_is_tried_after_a_plain_reply_fails():
    checked = check_example("double-words")
    assert checked.verdicts == dict.fromkeys(CASE_IDS, "not-tried") | {"reply": "broke"}
    assert (checked.status, "more than once" in checked.error) == (2, True)


def test_an_awkward_product_holds_and_no_secret_reaches_what_is_written(tmp_path):
    header = example_header(tmp_path, module="tests.helpers.awkward_app")
    header[0] += "/?invite=query-secret-value"
    login = ["login:", "  - fill: {field: Account, text: tester-account}"]
    login += [f"  - fill: {{field: Password, text: {PASSWORD}}}", "  - click: Sign in"]
    (tmp_path / "app.yaml").write_text("\n".join([*header, f"folder: {ROOT}", *login]))
    out = tmp_path / "out"
    checked = check("--app", tmp_path / "app.yaml", "--allow-start", "--report", out, "--junit", out / "junit.xml")
    assert (checked.status, checked.verdicts) == (0, ALL_HELD | {"two-chats": "not-tried"}), checked.findings
    assert "one request at a time" in checked.findings["two-chats"]
    (suite,) = JUnitXml.fromfile(str(out / "junit.xml"))
    assert (suite.tests, suite.skipped, suite.failures) == (15, 1, 0)
    written = str(checked.output) + checked.stderr + "".join(path.read_text("utf-8") for path in out.iterdir())
    assert [each for each in (PASSWORD, SESSION, "tester-account", "query-secret-value") if each in written] == []

import io
import json
import sqlite3
import zipfile
from contextlib import closing
from random import Random

import pytest
from msgspec.structs import replace
from tests.helpers.recorded_run import REPLY, SECRETS, Person, saved_state
from tests.helpers.scenarios import ROOT, TRIP, anchorlab

from anchorlab.runtime.transcript import Transcript
from anchorlab.scenario.expect import conversation_holds, surface_shows
from anchorlab.scenario.format import Expect, ScenarioError
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.save import bundle
from anchorlab.scenario.save.bug_report import make_report
from anchorlab.scenario.save.bundle import open_runner, read_bundle
from anchorlab.scenario.save.instructions import sentence_of
from anchorlab.scenario.yaml_io.reader import parse_scenario, read_scenario
from anchorlab.sim.actions import Close, Crash, Cut, Drop, Heal, Join, Launch, Say
from anchorlab.viewmodel.look import Look

FIXTURES = ROOT / "tests" / "fixtures"
FORMAT_1 = FIXTURES / "report-format-1.bug.zip"


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def with_member(name, change):
    members = members_of(FORMAT_1)
    return zipped(members | {name: change(members.get(name))})


def with_manifest(**changes):
    return with_member("report.json", lambda old: json.dumps(json.loads(old) | changes))


def with_sql(script):
    def change(image):
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(image)
            database.executescript(script)
            return database.serialize()

    return with_member("start.sqlite", change)


def save(person, path, error=""):
    report = make_report(person.snapshot(), Look(), error)
    path.write_bytes(report.content(Look(), "It broke", "I expected better.", {}))
    return report


def test_a_report_replays_and_has_no_trace_of_other_conversations(tmp_path):
    start = saved_state()
    person = Person(start, seed=7).do(Launch("desktop")).say("desktop", "Plan Saturday", reply=REPLY, then_ms=533)
    person.do(Crash("runtime"), Launch("runtime")).idle(6_000)
    person.recording.add_check(Expect("desktop", connection="live", count=3))
    report = save(person, path := tmp_path / "a.bug.zip")
    assert (report.bundle.manifest.verified, report.left_out) == (True, 1)
    everything = b"".join(members_of(path).values())
    assert [(secret.encode() in start, secret.encode() in everything) for secret in SECRETS] == [(True, False)] * 5
    runner = open_runner(path)
    while runner.current:
        runner.step()
    assert runner.world.clock.now_ms == person.world.clock.now_ms
    assert (
        runner.world.surfaces["desktop"].client.thread.messages
        == person.world.surfaces["desktop"].client.thread.messages
    )
    assert members_of(path)["steps.txt"].decode().splitlines()[:-1] == [
        *("It broke", "", "What went wrong:", "I expected better.", ""),
        *("Saved conversations at the start:", "Kyoto trip", "", "Steps to reproduce:"),
        "1. Launch Desktop.",
        f"2. On Desktop, send “Plan Saturday”. The agent answers: {REPLY}",
        "3. Wait until Desktop shows 3 more of the reply's words.",
        "4. Crash the runtime.",
        "5. Wait 2s.",
        "6. Launch the runtime.",
        "7. Wait until all is quiet.",
        "8. Check Desktop. Connection: live; Number of messages: 3",
        "",
    ]


def test_a_report_holds_a_start_that_a_scenario_cannot(tmp_path):
    start = saved_state(lambda person: person.do(Cut("desktop"), Say("desktop", "Never sent", reply="Now it is.")))
    save(Person(start).do(Launch("desktop")), path := tmp_path / "a.bug.zip")
    runner = open_runner(path)
    assert runner.run().passed
    assert conversation_holds(runner.world, TRIP, "stored")[2:] == ("Never sent", "Now it is.")


def test_saved_work_that_the_run_took_up_is_kept_and_listed():
    start = saved_state(
        lambda person: (
            person.do(Crash("realm"), Join("desktop", "private")).say("desktop", "More").do(Join("desktop", "trip"))
        )
    )
    person = Person(start).do(Drop("realm", "ack", 99), Launch("desktop"))
    assert list(person.snapshot().scope) == [TRIP]
    manifest = make_report(person.snapshot(), Look()).bundle.manifest
    assert ([kept.title for kept in manifest.conversations], manifest.verified) == (["Kyoto trip", "Divorce"], True)


def test_a_run_that_does_not_replay_is_kept_and_says_so():
    take = Person().begin().snapshot()
    report = make_report(replace(take, state={}), Look())
    assert not report.bundle.manifest.verified
    assert "ends differently" in report.words(Look(), "", "", "")


def test_an_exception_in_the_lab_replays(tmp_path, monkeypatch):
    monkeypatch.setattr(Transcript, "close", lambda self: 1 / 0)
    person = Person().begin()
    with pytest.raises(ZeroDivisionError):
        person.do(Close("desktop"))
    report = save(person, path := tmp_path / "a.bug.zip", "Traceback\nZeroDivisionError: division by zero")
    assert (report.bundle.manifest.verified, open_runner(path).run().failure) == (True, "bug")
    assert b"ZeroDivisionError" in members_of(path)["steps.txt"]


def lose_a_message(person):
    person.say("desktop", "One", reply="Noted.").do(Launch("web"), Crash("web"), Cut("desktop"))
    return person.say("desktop", "Lost").do(Heal("desktop")).idle(9_000)


def test_the_commands_open_a_report(tmp_path):
    save(lose_a_message(Person(flaws=("no-outbox",)).begin()), path := tmp_path / "lost 消息.bug.zip")
    tested = anchorlab("test", "--no-gui", "--json", tmp_path)
    assert (tested.returncode, json.loads(tested.stdout)["scenarios"][0]["violation"]) == (1, "once")
    shrunk = parse_scenario(anchorlab("shrink", path).stdout)
    assert (len(shrunk.steps) <= 5, run_scenario(shrunk).violation) == (True, "once")


def test_a_failure_that_needs_its_start_shrinks_to_a_report(tmp_path):
    person = Person(saved_state(), flaws=("cursor-without-epoch",)).do(Launch("desktop"))
    person.say("desktop", "One", reply=REPLY).do(Launch("web"), Crash("web"), Crash("runtime"), Launch("runtime"))
    person.recording.add_check(Expect("desktop", count=99))
    save(person, path := tmp_path / "a.bug.zip")
    refused = anchorlab("shrink", path)
    assert (refused.returncode, "--output NAME.bug.zip" in refused.stderr) == (2, True)
    assert anchorlab("shrink", path, "-o", small := tmp_path / "small.bug.zip").returncode == 0
    assert len(read_bundle(small).scenario.steps) < len(read_bundle(path).scenario.steps)
    assert open_runner(small).run().failure == open_runner(path).run().failure is not None


def test_format_2_keeps_its_findings_and_bookmarks():
    manifest = read_bundle(path := FIXTURES / "report-format-2-bookmarks.bug.zip").manifest
    assert ([each.label for each in manifest.bookmarks], "vanished" in manifest.findings) == (["Gone"], True)
    assert open_runner(path).run().violation == "once"


def test_expected_and_got_never_read_alike():
    person = Person().begin().do(Say("desktop", "a" * 200 + " ferry", reply="Yes"), then_ms=3_000)
    person.recording.add_check(Expect("desktop", messages=("a" * 200 + " train", "Yes")))
    expected, got = make_report(person.snapshot(), Look()).bundle.manifest.findings.splitlines()
    assert (expected.endswith("a train”"), got.startswith("Got: item 1 · "), got.endswith("a ferry”")) == (True,) * 3


def test_format_1_opens_for_ever():
    runner = open_runner(FORMAT_1)
    assert runner.run().passed
    assert surface_shows(runner.world, "avatar")["messages"] == ("I am vegetarian", "Noted.", "Plan Saturday", REPLY)
    scenario = read_scenario(FIXTURES / "scenario-format-1.yaml")
    assert run_scenario(scenario).message == ""
    assert len({placed.step.verb for placed in scenario.steps}) == 39


@pytest.mark.parametrize("locale", ["en", "zh"])
def test_every_step_has_words(locale):
    steps = [placed.step for placed in read_scenario(FIXTURES / "scenario-format-1.yaml").steps]
    told = {step.verb for step in steps if sentence_of(step, Look(locale=locale), {})}
    assert told == {step.verb for step in steps}


BAD = {
    "empty": (lambda: b"", "damaged, or is not one"),
    "cut short": (lambda: FORMAT_1.read_bytes()[:900], "damaged"),
    "a flipped byte": (lambda: (old := FORMAT_1.read_bytes())[:60] + bytes([old[60] ^ 1]) + old[61:], "damaged"),
    "foreign": (lambda: zipped({"word/document.xml": "<a/>"}), "not an Anchor Lab bug report"),
    "foreign manifest": (lambda: zipped({"report.json": "{}"}), "another program's"),
    "newer": (lambda: with_manifest(format=3, start_ms="soon"), "format 3, from a newer Anchor Lab"),
    "far future": (lambda: with_manifest(start_ms=10**18), "start_ms"),
    "deep": (lambda: with_member("report.json", lambda old: '{"a":' + "[" * 10**6), "damaged"),
    "no steps": (lambda: zipped({"report.json": members_of(FORMAT_1)["report.json"]}), "scenario.yaml is missing"),
    "bomb": (lambda: with_member("scenario.yaml", lambda old: b" " * 5_000_001), "limit of 5 MB"),
    "unbounded packing": (lambda: zipped(members_of(FORMAT_1), zipfile.ZIP_BZIP2), "unknown way"),
    "endless list": (lambda: zipped({f"{n}": "" for n in range(5_000)}), "too many files"),
    "names a file": (
        lambda: with_member("scenario.yaml", lambda old: f"agents: {__file__}\nsteps:"),
        "only the pictures and fonts inside it",
    ),
    "not a database": (lambda: with_member("start.sqlite", lambda old: b"hello"), "is not a workspace"),
    "a view": (lambda: with_sql("CREATE VIEW spin AS SELECT 1"), "not a workspace's"),
    "a bad row": (lambda: with_sql("UPDATE runtime_anchor SET body = '{'"), "saved state is damaged"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_report_is_refused_with_the_cause(kind, tmp_path):
    make, cause = BAD[kind]
    (path := tmp_path / "bad.bug.zip").write_bytes(make())
    with pytest.raises(ScenarioError, match=cause):
        open_runner(path)


def test_a_state_past_the_limit_is_refused_unread(monkeypatch):
    monkeypatch.setitem(bundle._LIMITS, "start.sqlite", 1_000)
    with pytest.raises(ScenarioError, match=r"start\.sqlite is larger than the limit"):
        read_bundle(FORMAT_1)


def test_opening_writes_nothing(tmp_path):
    (home := tmp_path / "a" / "b").mkdir(parents=True)
    (path := home / "r.bug.zip").write_bytes(with_member("../../escaped.txt", lambda old: "out"))
    assert anchorlab("test", "--no-gui", path, cwd=home).returncode == 0
    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [path]


def test_a_mangled_report_opens_or_is_refused():
    random, members, refused = Random(0), members_of(FORMAT_1), 0
    for name in [None, "report.json", "scenario.yaml", "start.sqlite"] * 50:
        content = bytearray(members[name] if name else FORMAT_1.read_bytes())
        for _ in range(1 + len(content) // 2_000):
            content[random.randrange(len(content))] = random.randrange(256)
        try:
            read_bundle(FORMAT_1, zipped(members | {name: bytes(content)}) if name else bytes(content)).world()
        except ScenarioError:
            refused += 1
    assert refused > 100

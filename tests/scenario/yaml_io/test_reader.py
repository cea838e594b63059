import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.helpers.scenarios import ROOT

from anchorlab.scenario.format import ScenarioError, Wait, expand
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.yaml_io.reader import parse_scenario, read_scenario
from anchorlab.sim.actions import Crash, Drop, Launch, Say, Type


def steps_of(text):
    return [placed.step for placed in expand(parse_scenario(f"steps:\n{text}").steps)]


def error_of(text):
    with pytest.raises(ScenarioError) as raised:
        parse_scenario(text, "a.yaml")
    return str(raised.value)


@pytest.mark.parametrize("text", ["No", "007", "3.10", "12:30", "Can I go?", "null", "~", "1e3", "2027-01-01", "C# 好"])
def test_text_stays_as_typed(text):
    assert steps_of(f"- say: {{surface: web, text: {text}, remember: {{{text}: {text}}}}}") == [
        Say("web", text, remember={text: text})
    ]


def test_short_forms_letter_case_and_comments():
    assert steps_of("""
        - CRASH: Web-2  # gone
        - Wait: 1.5s
        - wait: Settled
        - wait: {Event: runtime.agent.turn.completed}
        - drop: {link: Realm, frame: ACK}
        - type:
            surface: web
            text: Hi  # a comment
    """) == [
        Crash("web-2"),
        Wait(1_500),
        Wait(until="settled"),
        Wait(event="turn.completed"),
        Drop("realm", "ack"),
        Type("web", "Hi"),
    ]


def test_aliases_and_merges():
    assert steps_of("""
        - &both [launch: web, crash: web]
        - *both
        - say: &hello {surface: web, text: Hi}
        - say: {<<: *hello, text: Again}
    """) == [Launch("web"), Crash("web")] * 2 + [Say("web", "Hi"), Say("web", "Again")]


@pytest.mark.parametrize(
    ("line", "quoted"),
    [
        ("- caption: Option #2", '- caption: "Option #2"'),
        ("- caption: #1 choice", '- caption: "#1 choice"'),
        ("- caption: Step 1: the desk", '- caption: "Step 1: the desk"'),
        ("- caption: **Bold** move", '- caption: "**Bold** move"'),
        ("- caption: *Italic", '- caption: "*Italic"'),
        ("- caption: [draft]", '- caption: "[draft]"'),
        ("- caption: !important news", '- caption: "!important news"'),
        ("- caption: &more to come", '- caption: "&more to come"'),
        ('- caption: "Hi" she said', '- caption: "\\"Hi\\" she said"'),
        ("- caption: @mira look", '- caption: "@mira look"'),
        ("- say: {surface: web, text: It is $250,000}", '- say: {surface: web, text: "It is $250,000"}'),
        ("- say: {surface: web, text: Yes, please, pace: 2}", '- say: {surface: web, text: "Yes, please", pace: 2}'),
        ("- say: {surface: web, text: Option #2}", '- say: {surface: web, text: "Option #2"}'),
        ("- say: {surface: web, text: Step 1: go}", '- say: {surface: web, text: "Step 1: go"}'),
        ("- say: {surface: web, text: **Bold**}", '- say: {surface: web, text: "**Bold**"}'),
        (
            "- say: {surface: web, text: A, remember: {cap: $1,000}}",
            '- say: {surface: web, text: A, remember: {cap: "$1,000"}}',
        ),
        ("- expect: {surface: web, messages: [A, $250,000]}", '- expect: {surface: web, messages: [A, "$250,000"]}'),
        ("- expect: {surface: web, messages: [Step 1: go]}", '- expect: {surface: web, messages: ["Step 1: go"]}'),
    ],
)
def test_copy_that_yaml_would_cut_or_reject_is_shown_with_quotes(line, quoted):
    error = error_of(f"steps:\n  - launch: web\n  {line}\n  - wait: 1s\n")
    assert error.startswith("a.yaml:3: ")
    assert error.endswith(quoted)
    assert steps_of(quoted)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "1: the file is empty"),
        ("title: A", "1: a scenario needs `steps`"),
        ("- launch: web", "1: a scenario is a mapping"),
        ("titel: A\nsteps: []", "1: .* `titel`. Did you mean `title`"),
        ("format: 2\nnovelty: 1\nsteps: []", "1: .*newer"),
        ("flaws: [no-outbx]\nsteps: []", "1: .*`no-outbox`"),
        ("steps:\n- lanch: web", "2: there is no verb `lanch`. Did you mean `launch`"),
        ("steps:\n- launch: desktp", "2: .*Did you mean `desktop`"),
        ("steps:\n- say:\n    surface: web\n    txt: A", "4: `say` has no field `txt`. Did you mean `text`"),
        ("steps:\n- say:\n    text: A\n    Text: B\n    surface: web", "4: `Text` is repeated"),
        ("steps:\n- say: web", "2: `say` needs `text`"),
        ("steps:\n- launch: web\n  wait: 1s", "3: a step is one verb"),
        ("steps:\n- wait: 5", "2: `5` is not a duration"),
        ("steps:\n- wait: -1s", "2: "),
        ("steps:\n- wait: {event: turn.text_delt}", "2: .*`turn.text_delta`"),
        ("steps:\n- say: {surface: web, text: A, pace: 0}", "2: `0` is past the limit"),
        ("steps:\n- say: {surface: web, text: A, pace: nan}", "2: "),
        ("steps:\n- expect: {surface: web}", "2: .*checks nothing"),
        ("steps:\n- expect: {conversation: a, draft: b}", "2: .*needs a `surface`"),
        ("steps:\n- screenshot: ../up", "2: .*no path"),
        ("steps:\n- screenshot: a\n- screenshot: A", "3: .*repeated"),
        ("steps:\n- repeat: {times: 2, steps: [screenshot: a]}", "2: .*repeated"),
        ("title:\xa0A\nsteps: []", "1: .*no-break"),
        ("steps:\n- launch：web", "2: .*wide colon"),
        ("```yaml\nsteps: []\n```", "1: .*fence"),
        ("steps:\n\t- launch: web", "2: .*tabs"),
        ("steps:\n- caption: a\x00", "2: .*control character"),
        ('steps:\n- caption: "\\ud800"', "2: "),
        ("steps: []\n---\nsteps: []", "3: .*one YAML document"),
        ("steps: &a [*a]", "1: .*refers to nothing"),
        ("brand: {font: gone.ttf}\nsteps: []", "1: there is no file `gone.ttf`"),
        ("brand: {logo: gone.png}\nsteps: []", "1: there is no file `gone.png`"),
        ("brand:\n  accent: #FF0000\nsteps: []", '(?s)2: .*accent: "#FF0000"'),
        ("history: [{conversation: a, turns: 1}, {conversation: a}]\nsteps: []", "1: .*twice"),
        ("history: [{conversation: a, turns: 999999999}]\nsteps: []", "1: .*limit"),
        ("steps: " + "[" * 100_000, "1: the nesting is deeper"),
        ("steps: " + "[repeat: {times: 1, steps: " * 21 + "[]" + "}]" * 21, "1: the nesting is deeper"),
        ("steps: " + "[repeat: {times: 1001, steps: " * 2 + "[wait: 1s]" + "}]" * 2, "1: .*1,000,000 steps"),
        (
            "steps:\n- &a0 [wait: 1s]\n" + "".join(f"- &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)),
            r"\d+: .*1,000,000 steps",
        ),
        ("steps:\n" + "- no: verb\n" * 20_000 + "- repeat: {times: 990000, steps: [wait: 1s]}", "20002: .*1,000,000"),
        ("steps:\n- &a0 [wait: 1s]\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(2_000)), r"\d+: the nesting"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_files_get_a_line_and_a_cause(text, error):
    flags, pattern = re.fullmatch(r"(\(\?s\))?(.*)", error).groups("")
    assert re.match(f"{flags}a.yaml:{pattern}", error_of(text))


def test_twenty_repeats_may_nest():
    assert steps_of("  " + "[repeat: {times: 1, steps: " * 20 + "[wait: 1s]" + "}]" * 20) == [Wait(1_000)]


def test_files_as_people_save_them(tmp_path):
    folder = tmp_path / "我的 stories"
    (folder / "brand files").mkdir(parents=True)
    (folder / "brand files" / "标志.png").touch()
    files = {
        "demo.yml": "agents: [nova.yml, {name: Rex}]\nbrand: brand files/look.yaml\n"
        "steps:\n  - caption: |\n      a\n      b\n",
        "nova.yml": "Name: Nova\nfallback: No\n",
        "brand files/look.yaml": "logo: 标志.png\naccent: '#FF0000'\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    scenario = read_scenario(folder / "demo.yml")
    assert [(agent.name, agent.fallback) for agent in scenario.agents] == [("Nova", ("No",)), ("Rex", ())]
    assert (scenario.brand.logo.name, scenario.steps[0].step.text) == ("标志.png", "a\nb\n")
    (folder / "nova.yml").write_text("name: Nova\nvoyce: {}")
    with pytest.raises(ScenarioError, match=r"nova\.yml:2: .*`voice`"):
        read_scenario(folder / "demo.yml")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"#" * 5_000_001, "limit of 5 MB"), (b"title: A\nabout: caf\xe9", ":2: this is not UTF-8")],
    ids=["big", "latin"],
)
def test_unreadable_files(tmp_path, content, cause):
    (tmp_path / "a.yaml").write_bytes(content)
    with pytest.raises(ScenarioError, match=cause):
        read_scenario(tmp_path / "a.yaml")


SAMPLE = (ROOT / "tests" / "scenarios" / "core" / "memory-conflict.yaml").read_text(encoding="utf-8")
PIECES = [*"{}[],:#&*!|>'\"%@-? \n\t", "<<: ", "*a", "&a ", "repeat: ", "agents: ", "steps: ", "0", "web", "\u2028"]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(SAMPLE)), st.integers(0, 12), st.sampled_from(PIECES)), max_size=4))
def test_a_mangled_file_is_read_or_refused_and_never_crashes(edits):
    text = SAMPLE
    for at, cut, piece in edits:
        text = text[:at] + piece + text[at + cut :]
    try:
        assert run_scenario(parse_scenario(text)).failure != "bug"
    except ScenarioError as error:
        assert 1 <= error.line <= len(text.splitlines()) + 1

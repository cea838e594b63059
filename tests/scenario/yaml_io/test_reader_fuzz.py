import re
from random import Random

import pytest
from tests.helpers.scenarios import ROOT

from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.scenario.yaml_io.writer import scenario_text

LONG = "x" * 60_000
KEYS = ", ".join(f"{'k' * 100}{number}: v" for number in range(1_000))
SAY = "- say: {surface: web, text: Hi, remember: %s}\n"
AMPLIFIERS = {
    "a text": f"history:\n- conversation: a\n  messages: [&a {LONG}{', *a' * 1_000}]\nsteps:\n",
    "a list": f"history:\n- {{conversation: a, messages: &m [{LONG}]}}\n"
    + "".join(f"- {{conversation: c{number}, messages: *m}}\n" for number in range(1_000))
    + "steps:\n",
    "a name": f"steps:\n- launch: &a '{' ' * 60_000}web'\n" + "- launch: *a\n" * 1_000,
    "a merge": "steps:\n" + SAY % f"&m {{{KEYS}}}" + SAY % "{<<: *m}" * 1_000,
}
ODDITIES = (
    "&a ",
    "*a",
    "<<: ",
    "!x ",
    "? ",
    "{",
    "]",
    "'",
    "|",
    "\t",
    "\0",
    "\x85",
    '"\\ud800"',
    "nan",
    "²",
    "[[]]",
    '""',
)


@pytest.mark.parametrize("kind", AMPLIFIERS)
def test_a_small_file_cannot_grow_without_bound(kind):
    with pytest.raises(ScenarioError, match="aliases written out"):
        parse_scenario(AMPLIFIERS[kind])


def test_a_mangled_file_is_refused_or_reads_back_the_same():
    random, text = Random(0), (ROOT / "tests/fixtures/scenario-format-1.yaml").read_text("utf-8")
    words, accepted = list(re.finditer(r"[\w.-]+", text)), 0
    for _ in range(400):
        word = random.choice(words)
        try:
            scenario = parse_scenario(
                text[: word.start()] + random.choice(ODDITIES) + text[random.choice(word.span()) :]
            )
        except ScenarioError:
            continue
        written, accepted = scenario_text(scenario), accepted + 1
        assert scenario_text(parse_scenario(written)) == written
    assert 0 < accepted < 400

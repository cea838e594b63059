import json

from anchorlab.scenario.format import STEP_TYPES
from anchorlab.sim.surface_kinds import SURFACE_KINDS
from anchorlab.viewmodel.theme import RESOURCES
from anchorlab.viewmodel.verbs import VERBS


def test_every_verb_has_a_row():
    assert VERBS.keys() == STEP_TYPES.keys()


def test_editable_fields_are_fields_of_the_step():
    assert [name for name, verb in VERBS.items() if set(verb.editable) - set(STEP_TYPES[name].__struct_fields__)] == []


def test_every_icon_exists():
    icons = json.loads((RESOURCES / "themes" / "icons.json").read_text())
    assert {row.icon for row in (*VERBS.values(), *SURFACE_KINDS.values())} <= icons.keys()

"""`anchorlab check` on real chat apps, unchanged."""

import pytest
from tests.helpers.outside_apps import check_outside_app

from anchorlab.own_app.cases import CASE_IDS

pytestmark = [pytest.mark.interop, pytest.mark.timeout(900)]

# None of them stores anything, so every case that is not listed breaks.
EXPECTED = {
    "gradio": {"held": ["reply", "lost-answer"], "told": ["model-breaks"], "not-tried": ["two-chats"]},
    "chainlit": {"held": ["reply", "two-chats"], "told": ["send-offline"]},
    "use-chat": {"held": ["reply", "two-chats"], "told": ["cut-mid", "send-offline"]},
    "assistant-ui": {"held": ["reply", "two-chats"], "told": ["cut-mid", "send-offline"]},
}
FINDINGS = {
    "gradio": {"cut-mid": "The message and its reply were gone", "send-offline": "The message was gone"},
    "chainlit": {
        "cut-mid": "The reply stopped at word 6 of 12",
        "send-offline": "The message was still in the text box",
    },
    "use-chat": {
        "lost-answer": "The model ran twice",
        "stall": "The reply stopped at word 6 of 12, and still looked busy",
    },
    "assistant-ui": {"lost-answer": "The model ran twice"},
}


@pytest.mark.parametrize("name", EXPECTED)
def test_verdicts(name):
    checked = check_outside_app(name)
    listed = {case: verdict for verdict, cases in EXPECTED[name].items() for case in cases}
    assert (checked.status, checked.verdicts) == (1, dict.fromkeys(CASE_IDS, "broke") | listed), checked.findings
    assert {case: checked.findings[case][: len(start)] for case, start in FINDINGS[name].items()} == FINDINGS[name]

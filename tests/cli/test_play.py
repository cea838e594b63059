import pytest
from tests.helpers.scenarios import anchorlab


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bad.yaml"], "bad.yaml:2: there is no verb"),
        (["missing.yaml"], "cannot be read"),
        ([".", "--present"], "--present takes one story"),
    ],
)
def test_bad_input_is_refused_before_any_window_opens(tmp_path, arguments, cause):
    (tmp_path / "bad.yaml").write_text("steps:\n  - captoin: x\n")
    done = anchorlab("play", *arguments, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr

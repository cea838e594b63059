import sqlite3
from contextlib import closing

import pytest
from tests.helpers.scenarios import ROOT, anchorlab

from anchorlab.workspace.files import WorkspaceError, open_image, open_workspace

FIXTURES = sorted((ROOT / "tests" / "fixtures").glob("workspace-format-*.sqlite"))


def first_row_of_each_table(content):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(content[:18] + b"\1\1" + content[20:])
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        bodies = [body for name in names for (body,) in database.execute(f"SELECT body FROM {name} LIMIT 1")]
    return [body for body in bodies if body.startswith(b'{"') and content.count(body) == 1 and b"owner" not in body]


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_one_changed_byte_in_any_tables_row_is_refused_and_changes_nothing(fixture, tmp_path):
    content, path = fixture.read_bytes(), tmp_path / "workspace.sqlite"
    bodies = first_row_of_each_table(content)
    assert len(bodies) > 8
    for body in bodies:
        path.write_bytes(damaged := content.replace(body, body.replace(b":", b";", 1)))
        with pytest.raises(WorkspaceError, match=r"is damaged \(a row of"):
            open_workspace(path)
        assert path.read_bytes() == damaged


@pytest.mark.parametrize("changed", [b'"texu":"I am', b'"text":"I \xffm'], ids=["a name", "no UTF-8"])
def test_a_row_that_is_still_json_is_refused_by_every_command(changed, tmp_path):
    path = tmp_path / "workspace.sqlite"
    path.write_bytes(damaged := FIXTURES[0].read_bytes().replace(b'"text":"I am', changed))
    for command in (("serve",), ("conversations", "trip"), ("conversations", "trip", "--delete")):
        done = anchorlab(*command, "--workspace", path)
        assert (done.returncode, "is damaged" in done.stderr, path.read_bytes() == damaged) == (2, True, True)
    with pytest.raises(WorkspaceError, match="damaged"):
        open_image(damaged[:18] + b"\1\1" + damaged[20:])

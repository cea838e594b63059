"""The file of a story that is being edited. Something else may change it at any time."""

from itertools import count
from pathlib import Path

from anchorlab.fileio import write_atomically
from anchorlab.scenario.format import FILE_BYTES, Scenario, ScenarioError
from anchorlab.scenario.story.beats import Story, story_of
from anchorlab.scenario.yaml_io.document import DocumentWriter, Entry, Layout, split_document
from anchorlab.scenario.yaml_io.nodes import read_text


class StoryFile:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.layout = Layout()
        self._writer = DocumentWriter(self.layout, self.path.parent)
        self._known = b""  # what the file held when it was last read or written here

    @property
    def has_changed(self) -> bool:
        """Whether something else has written to the file."""
        return self._on_disk() not in (self._known, b"")

    def read(self) -> Story:
        """Read the story from its file. Raises `ScenarioError`."""
        text = read_text(self.path)
        layout, entries = split_document(text, self.path)
        if layout.header.app is not None:
            raise ScenarioError(self.path, 1, "this scenario checks a real app, so it is not a story to edit")
        self.layout = layout
        self._writer, self._known = DocumentWriter(self.layout, self.path.parent), text.encode()
        return story_of(self.layout.header, entries)

    def save(self, header: Scenario, entries: list[Entry]) -> Path | None:
        """Write the story. A change from outside that was never read is first copied beside it; that copy is returned.

        Raises `ScenarioError`, and then the file is as it was.
        """
        content, theirs = self._writer.text(header, entries).encode(), self._on_disk()
        if content == theirs:
            self._known = content
            return None
        if len(content) > FILE_BYTES:
            raise ScenarioError(self.path, 1, f"the story is larger than the limit of {FILE_BYTES // 10**6} MB")
        copy = self._unused_copy() if theirs not in (self._known, b"") else None
        try:
            if copy is not None:
                write_atomically(copy, theirs)
            write_atomically(self.path, content)
        except OSError as error:
            raise ScenarioError(self.path, 1, error.strerror or str(error)) from error
        self._known = content
        return copy

    def _on_disk(self) -> bytes:
        try:
            return self.path.read_bytes()
        except OSError:
            return b""

    def _unused_copy(self) -> Path:
        copies = (self.path.with_name(f"{self.path.name}.other-{number}") for number in count(1))
        return next(copy for copy in copies if not copy.exists())

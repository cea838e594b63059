"""The pictures that a scenario carries in memory, and the names that they are saved under."""

from collections.abc import Iterator

from anchorlab.agents.reply import files_in
from anchorlab.pictures import PictureFile
from anchorlab.scenario.format import Scenario, outline
from anchorlab.sim.actions import AddPicture, Say

FOLDER = "pictures"
ART_PREFIX = f"{FOLDER}/art-"  # of the files of agents and brands, when they are packed with a scenario


def saved_name(file: PictureFile) -> str:
    return f"{FOLDER}/{file.stored_name}"


def picture_files(scenario: Scenario) -> Iterator[PictureFile]:
    """Yield the pictures of a scenario's messages, and of its agents' rules."""
    for agent in scenario.agents:
        for rule in agent.rules:
            yield from files_in(rule.reply)
    for placed, _ in outline(scenario.steps):
        if isinstance(placed.step, Say):
            yield from (*placed.step.attach, *files_in(placed.step.reply))
        elif isinstance(placed.step, AddPicture):
            yield placed.step.file


def carried_pictures(scenario: Scenario) -> dict[str, bytes]:
    """Return by name the bytes of the pictures that came from no scenario's folder, such as a pasted one."""
    return {saved_name(file): file.data for file in picture_files(scenario) if file.path is None}

"""The stories that come with the lab."""

from pathlib import Path

from anchorlab.viewmodel.theme import RESOURCES

STORIES = RESOURCES / "stories"


def stories_in(folder: str) -> list[Path]:
    """List a folder's built-in stories, in their order of telling.

    The folders are the locales, `branded` and `flaws`.
    """
    return sorted((STORIES / folder).glob("*.yaml"))


def is_built_in(path: Path) -> bool:
    return path.resolve().is_relative_to(STORIES.resolve())


def story_after(path: Path) -> Path | None:
    following = stories_in(path.parent.name) if is_built_in(path) else []
    return next((other for other in following if other.name > path.name), None)

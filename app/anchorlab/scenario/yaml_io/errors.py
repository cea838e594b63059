"""Collecting a file's mistakes, so that one reading reports them all."""

from anchorlab.scenario.format import ScenarioError

MOST_REPORTED = 50


class PastLimit(ScenarioError):
    """A mistake that ends the reading at once, because going on could take any amount of time or memory."""


class ScenarioErrors(ScenarioError):
    """Several mistakes, one to a line. The path, line and cause are those of the first."""

    each: tuple[ScenarioError, ...] = ()

    def __str__(self) -> str:
        more = [f"Only the first {MOST_REPORTED} mistakes are listed."] if len(self.each) >= MOST_REPORTED else []
        return "\n".join([*map(str, self.each), *more])


class Mistakes:
    def __init__(self) -> None:
        self._found: dict[str, ScenarioError] = {}  # by message, because an alias repeats its mistakes

    def note(self, error: ScenarioError) -> None:
        """Add a mistake. Raises `PastLimit` once there is no point in reading on."""
        for each in error.each if isinstance(error, ScenarioErrors) else (error,):
            if len(self._found) < MOST_REPORTED:
                self._found.setdefault(str(each), each)
        if isinstance(error, PastLimit) or len(self._found) == MOST_REPORTED:
            raise PastLimit(error.path, error.line, error.cause)

    def raise_all(self) -> None:
        found = sorted(self._found.values(), key=lambda error: (str(error.path), error.line))
        if len(found) == 1:
            raise ScenarioError(found[0].path, found[0].line, found[0].cause)
        if found:
            errors = ScenarioErrors(found[0].path, found[0].line, found[0].cause)
            errors.each = tuple(found)
            raise errors

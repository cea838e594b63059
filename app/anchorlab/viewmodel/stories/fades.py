"""Values that move gradually to where they should be."""


def towards(value: float, target: float, step: float) -> float:
    return min(target, value + step) if value < target else max(target, value - step)


class Crossfade:
    """Shows one text at a time: the old one fades out, and then the new one fades in."""

    def __init__(self, out_ms: int, in_ms: int) -> None:
        self._out_ms, self._in_ms = out_ms, in_ms
        self._shown: tuple[str, str] | None = None
        self._opacity = 0.0

    def advance(self, wanted: tuple[str, str] | None, elapsed_ms: float) -> tuple[str, str, float]:
        """Return the text, its second line and their opacity."""
        if wanted != self._shown:
            left_ms = self._opacity * self._out_ms
            self._opacity = towards(self._opacity, 0, elapsed_ms / self._out_ms)
            if not self._opacity:
                self._shown, elapsed_ms = wanted, elapsed_ms - left_ms
        if wanted is not None and wanted == self._shown:
            self._opacity = towards(self._opacity, 1, max(0, elapsed_ms) / self._in_ms)
        return (*(self._shown or ("", "")), self._opacity)

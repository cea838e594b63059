"""Users' text, cut down for places that hold one line."""

LINE_CHARACTERS = 200


def one_line(text: str, limit: int = LINE_CHARACTERS) -> str:
    line = " ".join(text[: limit * 2].split())
    return line if len(line) <= limit and len(text) <= limit * 2 else line[: limit - 1] + "…"

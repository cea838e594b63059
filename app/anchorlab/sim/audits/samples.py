"""Texts with known answers. The explorer draws its replies and titles from these, and the rules look them up."""

from functools import cache

# Each reply is cut where a sentence must be spoken, with what is then said. The last piece is said as the reply ends.
SPOKEN: tuple[tuple[tuple[str, str], ...], ...] = (
    (("Noted.", "Noted."),),
    (("Shrine first. ", "Shrine first."), ("Then lunch by the river.", "Then lunch by the river.")),
    (
        ("The ferry leaves at six. ", "The ferry leaves at six."),
        ("Sit on the left! ", "Sit on the left!"),
        ("Bring a warm coat for the deck?", "Bring a warm coat for the deck?"),
    ),
    (("周日去岚山。", "周日去岚山。"), ("然后喝茶", "然后喝茶")),
    (("```\nprint(1)\n```", ""),),
    (("Book it?", "Book it?"),),
    (("A", "A"),),
    # The rest exercise what is read aloud.
    (("It costs 3.50 today. ", "It costs 3.50 today."), ("Dr. Lee agrees", "Dr. Lee agrees")),
    (("# Plan\n", "Plan"), ("1. **Go** early.\n", "Go early."), ("- [x] See [the map](http://a.b/c)", "See the map")),
    (("Run it:\n", "Run it:"), ("```py\nx = 1. y\n``` \nDone. ", "Done."), ("```", "")),
    (("~~~~\n```\nStill code.\n~~~\nThis too.\n~~~~\nOut", "Out"),),
    (("Look:\n", "Look:"), ("\n    x = 1. y\n    z\n\nThere\n", "There"), ("    goes on", "goes on")),
    (("    code. first\nWords", "Words"),),
    (("Here:\n", "Here:"), ("| a | b |\n|---|---|\n| One. | 2 |\nthree | 4\nDone\n", "Done"), ("a | b", "a b")),
    (("This | that! ", "This that!"), ("| More! ", "More!"), ("- and so on", "- and so on")),
    (
        ("We go at 9 a.m. on Jan. 5 from the U.S. embassy. ", "We go at 9 a.m. on Jan. 5 from the U.S. embassy."),
        ("Ok", "Ok"),
    ),
    (
        (
            "Prof. Lee is approx. 20 min. late, tel. +81 or vol. ab1",
            "Prof. Lee is approx. 20 min. late, tel. +81 or vol. ab1",
        ),
    ),
    (("Come at 9 a.m. Then ", "Come at 9 a.m."), ("we go. ", "Then we go."), ("ask at the desk", "ask at the desk")),
    (("Open 9 hrs. AB1 ", "Open 9 hrs."), ("is shut. ", "AB1 is shut."), ("2 are not", "2 are not")),
    (("2*4 is *eight*, in 3~5 steps of a\\_b", "2 × 4 is eight, in 3~5 steps of a_b"),),
    (("See https://www.example.com/a?b=c_d. ", "See example.com."), ("Enjoy 🎉👩‍👩‍👧!", "Enjoy!")),
    (("见https://example.com/a，好吗？", "见example.com，好吗？"), ("👍", "")),
    (('She said "**go**." ', 'She said "go."'), ("---", "")),
    (("Lanterns " * 112 + "end", "Lanterns " * 112 + "end"),),
)
EVERYDAY = 5  # the first of them, which most replies are drawn from

# The title that a first message gives to a conversation begun with the New conversation button.
TITLES = {
    "  Plan   a trip \nto Kyoto": "Plan a trip",
    "A title that is just long enough to stay as is ok": "A title that is just long enough to stay as is…",
    "A title that is just short enough to stay as now": "A title that is just short enough to stay as now",
    "Find us a quiet inn by the river in Arashiyama, with breakfast": "Find us a quiet inn by the river in Arashiyama…",
    "Twenty-four-characters-- " + "x" * 30: "Twenty-four-characters--…",
    "Twenty-three-characters " + "x" * 30: "Twenty-three-characters " + "x" * 23 + "…",
}

REPLIES = tuple("".join(text for text, _ in pieces) for pieces in SPOKEN)


def sentences_due(text: str, is_whole: bool) -> tuple[str, ...] | None:
    """All that must have been spoken once this much of a reply has come. None for a reply that is no sample."""
    return _due().get((text, is_whole))


@cache
def _due() -> dict[tuple[str, bool], tuple[str, ...]]:
    due: dict[tuple[str, bool], tuple[str, ...]] = {("", False): (), ("", True): ()}
    for pieces in SPOKEN:
        text, said = "", tuple[str, ...]()
        for index, (piece, sentence) in enumerate(pieces, 1):
            for character in piece:
                text += character
                due[text, False] = said
            said = (*said, sentence) if sentence else said
            due[text, index == len(pieces)] = said
    return due

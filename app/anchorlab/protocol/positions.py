"""Where messages stand in a thread. The nth turn has position 2n for the user's message and 2n + 1 for its reply."""

PER_TURN = 2


def is_user(position: int) -> bool:
    return position % PER_TURN == 0


def exchange(position: int) -> int:
    """The number of the turn that a message belongs to, from 0."""
    return position // PER_TURN


def turn_of(position: int) -> int:
    """The position of the turn that a message belongs to, which is that of the user's message."""
    return position - position % PER_TURN


def reply_to(position: int) -> int:
    return turn_of(position) + 1


def after(position: int) -> int:
    """The position of the next turn."""
    return turn_of(position) + PER_TURN

"""Random schedules: each seed draws about fifty steps from its own mix of moves."""

from collections.abc import Callable
from typing import NamedTuple

from anchorlab.scenario.explore import fault_moves, person_moves, time_moves, wire_moves
from anchorlab.scenario.explore.builder import Builder

STEPS = 50


class Move(NamedTuple):
    play: Callable[[Builder], None]
    weight: float  # which each seed scales
    always: float = 0  # the weight that it has in every seed


MOVES = (
    Move(person_moves.say, 4, 8),
    Move(time_moves.wait, 4, 9),
    Move(fault_moves.heal, 3, 3),
    Move(person_moves.launch, 1, 2),
    Move(person_moves.choose, 2, 0.5),
    Move(person_moves.say_several, 0.8),
    Move(person_moves.use_a_tool, 2.5),
    Move(person_moves.answer, 2, 1),
    Move(person_moves.ask_for_a_follow_up, 1.2),
    Move(person_moves.stop, 2.5),
    Move(person_moves.retry, 2),
    Move(person_moves.scroll_back, 2),
    Move(person_moves.compose, 1),
    Move(person_moves.dismiss, 1.5),
    Move(person_moves.leave, 0.6),
    Move(person_moves.close, 0.5),
    Move(person_moves.rename, 0.5),
    Move(person_moves.delete, 0.5),
    Move(person_moves.lock, 1),
    Move(person_moves.search, 0.8),
    Move(person_moves.forget, 1),
    Move(person_moves.resolve, 3, 2),
    Move(fault_moves.race_a_write, 1),
    Move(fault_moves.change_realm, 2),
    Move(fault_moves.disturb_a_reply, 1.2),
    Move(fault_moves.crash_during_a_tool, 0.6),
    Move(fault_moves.lose_an_answer, 0.4),
    Move(fault_moves.crash_surface, 1.5),
    Move(fault_moves.crash_server, 2),
    Move(fault_moves.freeze, 0.8),
    Move(fault_moves.block, 2.5),
    Move(fault_moves.delay, 0.8),
    Move(fault_moves.mangle, 3.5),
    Move(wire_moves.send_odd_frames, 0.8),
)


class Schedule(Builder):
    def run(self) -> None:
        """Draw and run one seed's schedule. Stops early at a violation."""
        random, violations = self.random, self.world.monitor.violations
        # Each seed leaves some moves out and leans on others: mixes that are all alike find less.
        weights = [move.weight * random.choice((0, 0, 1, 1, 4)) + move.always for move in MOVES]
        self.begin()
        while self.length < STEPS and not violations:
            random.choices(MOVES, weights)[0].play(self)

    def begin(self) -> None:
        for _ in range(self.random.randint(1, len(self.surfaces))):
            person_moves.launch(self)

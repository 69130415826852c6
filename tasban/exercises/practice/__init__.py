"""Practice questions from fresh positions. Each maker takes a random generator."""

from collections.abc import Callable
from random import Random

from tasban.exercises.practice import conditional, counting, expectation, inference
from tasban.exercises.questions import Question

Maker = Callable[[Random], Question]

MAKERS: dict[str, tuple[Maker, ...]] = {
    "frequency": (counting.relative_frequency, counting.expected_count),
    "sample-space": (counting.two_dice, counting.sum_of_two),
    "complement": (counting.another_alike, counting.a_new_face),
    "independence": (conditional.after_a_run, conditional.a_run_to_come),
    "conditional": (conditional.from_a_table, conditional.given_a_hit),
    "trees": (expectation.reach_a_group, expectation.hit_through_a_defence),
    "expected-value": (expectation.worth_of_rolling, expectation.expected_faces),
    "testing": (inference.stray_score, inference.false_alarm),
    "luck": (inference.wins_despite_the_odds, expectation.worth_of_rolling),
}

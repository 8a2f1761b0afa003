"""Best play, words and comparisons, as Python shows them. Their arithmetic is tested in Rust."""

import pickle
from fractions import Fraction

import pytest

import dice_core as dc

D6 = dc.dist("d6")


def test_two_players_and_moves_that_are_not_text():
    def take(state):
        stones, whose = state
        return {n: (stones - n, 1 - whose) for n in (1, 2) if n <= stones} or None

    play = dc.best_play((7, 0), take, score=lambda end: end[1], opponent=lambda state: state[1])
    assert (play.value, play.choice((7, 0)), play.options((7, 0))) == (1, 1, {1: 1, 2: 0})
    assert play.ends.items() == [((0, 1), 1)]
    assert (
        dc.best_play(0, lambda state: None if state else {"d6": D6, "4": 4}, minimise=True).ends
        == D6
    )


def test_a_fault_in_a_game_is_named():
    with pytest.raises(dc.DiceError, match="might never end"):
        dc.best_play(0, lambda state: {"wait": 0})
    with pytest.raises(TypeError, match="a dict of moves"):
        dc.best_play(0, lambda state: [1])
    with pytest.raises(ZeroDivisionError):
        dc.pool("2d6").best_rerolls(lambda faces: 1 // 0)


def test_rerolls():
    play = dc.pool("5d6").best_rerolls(lambda faces: len(set(faces)) == 1, rerolls=2)
    assert (play.value, play.keep((1, 3, 6, 6, 6), rerolls=2)) == (
        Fraction(347897, 7558272),
        (6, 6, 6),
    )
    assert (
        "one face" in str(play)
        and play.ends.chance(lambda faces: len(set(faces)) == 1) == play.value
    )
    assert dc.pool("3d6").best_rerolls(sum, rerolls=1, most_dice=1).keep([2, 1, 6]) == (2, 6)


def test_a_comparison_is_a_table_and_no_truth_value():
    assert [(D6 > D6).prob(1), (D6 >= 5).prob(1), (D6 < 5).prob(1)] == [
        Fraction(n, 12) for n in (5, 4, 8)
    ]
    assert (D6 > 4).repeat(3) == dc.dist("3d6cs>4") and pickle.loads(
        pickle.dumps(D6 > 3)
    ) == dc.dist("d2-1")
    for comparison in (D6 > 3, dc.pool("d6").sum() > 3):
        with pytest.raises(TypeError, match="hint"):
            bool(comparison)


def test_map_gives_tuples_or_words():
    assert D6.map(lambda face: divmod(face, 3)).prob((1, 2)) == Fraction(1, 6)
    words = D6.map(lambda face: "<b>" if face > 4 else "low")
    assert (
        words.items() == [("low", Fraction(2, 3)), ("<b>", Fraction(1, 3))]
        and "<b>" not in words.to_html()
    )
    assert pickle.loads(pickle.dumps(words)) == words and words.map(len) == D6.map(lambda face: 3)
    with pytest.raises(TypeError, match="words alone"):
        D6.map(lambda face: "one" if face == 1 else face)


def test_named_cards_and_fixed_faces():
    hand = dc.Deck({"land": 2, "spell": 2}).deal(2)
    lands = dc.fold(lambda found, name, count: found + count * (name == "land"), 0, hand)
    assert lands == dc.odds(hand.only("land").size()) and lands.prob(2) == Fraction(1, 6)
    assert dc.odds((dc.pool("2d6") & [6, 5]).size()).prob(2) == Fraction(1, 18)
    assert dc.odds((dc.pool(D6, dc.dist("d4")) | []).sum() * 2 + 1) == dc.dist("(1d4)d6 * 2 + 1")
    highest = dc.fold(
        lambda first, face, count: first or face * (count > 0),
        0,
        dc.pool("3d6"),
        highest_first=True,
    )
    assert highest == dc.dist("3d6kh1")

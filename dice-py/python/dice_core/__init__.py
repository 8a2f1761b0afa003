"""Exact dice probabilities, dice rolling and optimal-play combat analysis.

>>> import dice_core as dc
>>> dc.dist("4d6kh3").prob(18)
Fraction(7, 432)
>>> build = {"target": {"ac": 16}, "attacks": [{"to_hit": 7, "damage": "1d6+4"}]}
>>> dc.analyze(build).mean
Fraction(187, 40)
"""

from . import _connect, director, ladder, world
from ._analysis import Analysis, Policy, RoundsToKill, Worth, analyze, rounds_to_kill
from ._anydice import AnyDiceResult, Output, anydice, load_ipython_extension
from ._builds import (
    Attack,
    Build,
    Rider,
    Target,
    build_schema,
    features,
    monster,
    monsters,
    presets,
)
from ._encounter import Encounter, EncounterOdds
from ._errors import BuildError, DiceError, LimitError, NoteWarning, ParseError, UnreadableError
from ._fight import Bestiary, Fight, Odds
from ._native import VERSION as __version__
from ._native import (
    Deck,
    Dist,
    Expr,
    Joint,
    Limits,
    Measure,
    Pool,
    Roll,
    Roller,
    chain,
    decimal,
    dist,
    fold,
    odds,
    parse,
    pool,
    variables,
)
from ._plots import plot
from ._progress import progress
from ._records import (
    AttackOdds,
    Bin,
    Card,
    Choice,
    ChoiceOption,
    Crossing,
    Die,
    Face,
    Fairness,
    Fate,
    FeatureInfo,
    Figures,
    Matchup,
    Modifier,
    NextDice,
    Refusal,
    RuleOfThumb,
    SweepRow,
    TallyRow,
    Term,
    Usage,
)
from ._rolls import Message, Tally
from ._sweep import SweepTable, sweep

__all__ = [
    "Analysis",
    "AnyDiceResult",
    "Attack",
    "AttackOdds",
    "Bestiary",
    "Bin",
    "Build",
    "BuildError",
    "Card",
    "Choice",
    "ChoiceOption",
    "Crossing",
    "Deck",
    "DiceError",
    "Die",
    "Dist",
    "Encounter",
    "EncounterOdds",
    "Expr",
    "Face",
    "Fairness",
    "Fate",
    "FeatureInfo",
    "Fight",
    "Figures",
    "Joint",
    "LimitError",
    "Limits",
    "Matchup",
    "Measure",
    "Message",
    "Modifier",
    "NextDice",
    "NoteWarning",
    "Odds",
    "Output",
    "ParseError",
    "Policy",
    "Pool",
    "Refusal",
    "Rider",
    "Roll",
    "Roller",
    "RoundsToKill",
    "RuleOfThumb",
    "SweepRow",
    "SweepTable",
    "Tally",
    "TallyRow",
    "Target",
    "Term",
    "UnreadableError",
    "Usage",
    "Worth",
    "__version__",
    "analyze",
    "anydice",
    "build_schema",
    "chain",
    "decimal",
    "director",
    "dist",
    "features",
    "fold",
    "ladder",
    "load_ipython_extension",
    "monster",
    "monsters",
    "odds",
    "parse",
    "plot",
    "pool",
    "presets",
    "progress",
    "rounds_to_kill",
    "sweep",
    "variables",
    "world",
]

_connect.connect()

"""Hands the extension the functions that it calls, so that it imports nothing of the package."""

import json
from functools import partial
from types import SimpleNamespace
from typing import Any, cast

from . import _anydice, _errors, _frames, _json, _native, _pickle, _plots, _progress
from ._reports import Bin, Die, Fairness, Modifier, NextDice, TallyRow, Term


def connect() -> None:
    _native.connect(
        SimpleNamespace(
            make_error=_errors.make_error,
            report_progress=_progress.report,
            ratio_bytes=_json.ratio_bytes,
            parse_json=json.loads,
            restore=_pickle.restore,
            reduced=_pickle.reduced,
            bins=partial(_json.load, tuple[Bin, ...]),
            dice=partial(_json.load, tuple[Die, ...]),
            modifiers=partial(_json.load, tuple[Modifier, ...]),
            terms=partial(_json.load, tuple[Term, ...]),
            next_dice=partial(_json.load, cast(Any, NextDice | None)),
            dump=_json.dump,
            tally_rows=partial(_json.load, tuple[TallyRow, ...]),
            fairness=partial(_json.load, tuple[Fairness, ...]),
            plot_dist=_plots.dist,
            plot_heat=_plots.heat,
            plot_outputs=_anydice.plot,
            outputs=_anydice.outputs,
            warn_of=_errors.warn_of,
            joint_frame=_frames.joint,
            dist_frame=_frames.dist,
            dist_array=_frames.dist_array,
        )
    )
    # As a BaseException, a fault in the core would pass `except Exception` and end a server.
    _native.panic_exception().__bases__ = (RuntimeError,)
    _anydice.load_if_in_ipython()

"""Hands the extension the functions that it calls, so that it imports nothing of the package."""

import json
from types import SimpleNamespace
from typing import Any

from . import (
    _anydice,
    _errors,
    _frames,
    _json,
    _native,
    _pickle,
    _play,
    _plots,
    _progress,
    _rolls,
    _words,
)


def _records(name: str, text: str) -> Any:
    """A list of records of the class called `name`, or one or none."""
    data, read = json.loads(text), _json.reader(_json.CLASSES[name])
    return tuple(map(read, data)) if isinstance(data, list) else data and read(data)


def connect() -> None:
    _native.connect(
        SimpleNamespace(
            make_error=_errors.make_error,
            report_progress=_progress.report,
            ratio_bytes=_json.ratio_bytes,
            parse_json=json.loads,
            restore=_pickle.restore,
            reduced=_pickle.reduced,
            records=_records,
            message=_rolls.Message._of,
            words=_words.Words._of,
            reroll_play=_play.RerollPlay._of,
            dump=_json.dump,
            plot_dist=_plots.dist,
            plot_heat=_plots.heat,
            warn_of=_errors.warn_of,
            joint_frame=_frames.joint,
            dist_frame=_frames.dist,
            dist_array=_frames.dist_array,
        )
    )
    # As a BaseException, a fault in the core would pass `except Exception` and end a server.
    _native.panic_exception().__bases__ = (RuntimeError,)
    _anydice.load_if_in_ipython()

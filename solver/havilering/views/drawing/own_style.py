"""Matplotlib with its own defaults, whatever the user's settings are, and without changing those.

Import this before anything else of Matplotlib's.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# A notebook passes on its backend even to a Python that lacks it, where the import would fail. We need none.
_backend = os.environ.pop("MPLBACKEND", None)
try:
    import matplotlib
finally:
    if _backend is not None:
        os.environ["MPLBACKEND"] = _backend
if _backend and matplotlib.get_backend(auto_select=False) is None:
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend  # for the user's own charts, as the import would have

_settings_lock = threading.Lock()  # they belong to the whole process


@contextmanager
def own_style() -> Iterator[None]:
    with _settings_lock, matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"svg.hashsalt": "havilering", "text.parse_math": False})
        yield

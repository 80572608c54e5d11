"""Compiling the pages' searches in the background, so that a first question does not wait for all of it."""

import threading

from havilering.base.notices import without_progress


def _warm_up() -> None:
    from havilering.compiling import PARTS

    with without_progress():
        for part in PARTS:
            if part.serves_pages:
                part.use()


def start_warm_up() -> threading.Thread:
    thread = threading.Thread(target=_warm_up, daemon=True)
    thread.start()
    return thread

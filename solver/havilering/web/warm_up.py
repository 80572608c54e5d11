"""Compiling the pages' searches and training their bots in the background, so that a first question waits less."""

import threading

from havilering.base.notices import without_progress
from havilering.bots.suited import suited_networks
from havilering.rules.house import Rules


def _warm_up(rules: Rules) -> None:
    from havilering.compiling import PARTS

    with without_progress():
        for part in PARTS:
            if part.serves_pages:
                part.use()
    suited_networks(rules)


def start_warm_up(rules: Rules) -> threading.Thread:
    thread = threading.Thread(target=_warm_up, args=[rules], daemon=True)
    thread.start()
    return thread

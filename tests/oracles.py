"""The slowest of the naive twins, with their answers stored. `scripts/test --remake-oracles` works them all out again.

An answer is filed under the question and the text of naive.py. One that is not on file is simply worked out.
"""

import functools
import hashlib
import json
import os
import time
from pathlib import Path

import naive

FILE = Path(__file__).with_name("samples") / "oracle-answers.jsonl"
_WORTH_STORING = 0.03  # seconds
_TWINS = Path(naive.__file__).read_text()


@functools.cache
def _answers():
    return dict(map(json.loads, FILE.read_text().splitlines()))


def _stored(twin):
    def answer(deal, *more):
        question = json.dumps([_TWINS, twin.__name__, deal.to_json(), *more])
        key = hashlib.sha256(question.encode()).hexdigest()[:16]
        if key not in _answers():
            started = time.monotonic()
            _answers()[key] = twin(deal, *more)
            if os.environ.get("HAVILERING_REMAKE_ORACLES") and time.monotonic() - started > _WORTH_STORING:
                with FILE.open("a") as file:
                    file.write(json.dumps([key, _answers()[key]], separators=(",", ":")) + "\n")
        return _answers()[key]

    return answer


card_values = _stored(naive.card_values)
values = _stored(naive.values)
best_partition = _stored(naive.best_partition)

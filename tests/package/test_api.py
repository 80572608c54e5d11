import dataclasses
import inspect
import json
import pickle
import pkgutil
import subprocess
import sys
from types import FunctionType

import numpy as np
import pytest

import havilering
from havilering import Deal, Rules, UsageError
from helpers import GAMES, ROOT, SAMPLES

FUNCTIONS = [name for name in havilering.__all__ if isinstance(getattr(havilering, name), FunctionType)]


def test_a_numpy_integer_works_as_an_integer_does():
    def results(whole):
        found = [
            *havilering.solve(whole(2), seed=whole(3), nodes=whole(100)),
            *havilering.partitions(whole(1), seed=whole(3)),
            *havilering.simulate(whole(1), seed=whole(3), bots="easy"),
            *havilering.deals(whole(1), number=whole(3), hand=whole(2), pack=whole(32)),
            havilering.match(number=whole(3), target=whole(20)),
            havilering.estimate_count("2356", samples=whole(9), seed=whole(1)),
            Deal(GAMES[0].hands, dealer=whole(1), leader=whole(3)),
        ]
        return json.dumps([result.to_json() for result in found])

    assert results(np.int64) == results(np.uint8) == results(int)


def test_rules_may_be_a_path_or_a_mapping():
    path = SAMPLES / "released/rules.toml"
    rules = havilering.load_rules(path)
    for given in (path, str(path), rules.to_json(), rules.to_json()["points"] | {"wrap": rules.wrap}):
        assert next(havilering.deals(number=1, rules=given)).rules == Deal(GAMES[0].hands, rules=given).rules == rules
    with pytest.raises(UsageError, match="unknown key 'Piar'"):
        havilering.score("2D 3D 4D 5D", rules={"Piar": 1})


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_wrong_type_is_named(name):
    function = getattr(havilering, name)
    assert pickle.loads(pickle.dumps(function)) is function
    for argument in inspect.signature(function).parameters:
        with pytest.raises(UsageError, match=f"^{argument} must be"):
            function(**{argument: 1j})


@pytest.mark.parametrize(
    "call",
    [
        lambda: Deal(5),
        lambda: Deal(GAMES[0].hands, rules=5),
        lambda: Rules(5),
        lambda: havilering.simulate(bots=[1]),
        lambda: havilering.solve(1.5),
        lambda: havilering.analyse("AS KS"),
    ],
)
def test_other_wrong_types(call):
    with pytest.raises(UsageError):
        call()


def test_a_typical_script_passes_strict_mypy():
    """Its last line has a wrong goal; strict mode would object to the `ignore` there if that were not caught."""
    command = [sys.executable, "-m", "mypy", "--strict", SAMPLES / "typed_script.py"]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_every_public_name_has_a_docstring():
    offered = [getattr(havilering, name) for name in havilering.__all__ if name != "DECK"]
    assert [each.__name__ for each in offered if (each.__doc__ or each.__name__).startswith(each.__name__ + "(")] == []
    assert [each.__name__ for each in offered if not each.__doc__] == []


def test_no_module_can_take_the_place_of_a_public_name():
    """Importing a module sets an attribute of its name on the package."""
    assert not {module.name for module in pkgutil.iter_modules(havilering.__path__)} & set(havilering.__all__)


def test_results_are_whole_after_pickling_and_differ_by_every_field():
    position = havilering.Position(GAMES[1].deal, GAMES[1].line[:40])
    hint = havilering.hint(position, cards=True, bot="expert:16")
    move = havilering.review(GAMES[1], "seen", seat=0, bot="expert:16").moves[0]
    step = next(havilering.puzzles()).steps[0]
    for result, name in ((hint, "why"), (move, "reason"), (step, "because")):
        assert pickle.loads(pickle.dumps(result)) == result != dataclasses.replace(result, **{name: "other"})
    (row,) = havilering.balance(n=4)
    assert pickle.loads(pickle.dumps(row)).total == row.total

"""Certificates for the most and the least total."""

import json
from itertools import combinations
from pathlib import Path

import pytest

import havilering
from havilering.proofs.card_weights import best_certificate, bound_proven_by
from havilering.results.extremes import Certificate
from havilering.rules.cards import deck_of
from havilering.rules.requests import Request
from helpers import random_rules


def test_the_weights_in_the_findings_prove_181():
    weights = {card: {"5": 20, "7": 18, "8": 19, "K": 25}.get(card[0], 15) for card in havilering.DECK}
    assert bound_proven_by(Certificate(5, weights), Request(), 1) == 181


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("seed", range(4))
def test_weights_hold_on_every_trick_and_bound_the_true_extreme(seed, sign):
    rules = random_rules(seed, 4)
    request = Request(ranks=rules.ranks, rules=rules)
    certificate = best_certificate(request, sign)
    for trick in combinations(deck_of(rules.ranks), 4):
        weight = sum(certificate.weights[card] for card in trick)
        assert sign * havilering.score(trick, rules=rules).points * certificate.denominator <= sign * weight
    found = havilering.extreme("max-max" if sign > 0 else "min-min", rules=rules)
    bound = bound_proven_by(certificate, request, sign)
    assert (found.status, sign * found.value <= sign * bound) == ("proven", True)
    assert (found.certificate is not None) == (found.value == bound)


def test_verify_checks_a_certificate_on_every_trick_and_against_the_bound(run):
    (true,) = run("solve", "--most", "total", "--json").objects
    weights, denominator = true["certificate"]["weights"], true["certificate"]["denominator"]
    too_light, too_heavy = (
        true | {"certificate": {"denominator": denominator, "weights": weights | {"5D": weights["5D"] + change}}}
        for change in (-denominator, 9 * denominator)
    )
    Path("all.json").write_text(json.dumps([true, too_light, too_heavy]))
    sound, light, heavy = run("verify", "all.json", "--json").objects
    assert (sound["claim"], "card weights" in sound["note"]) == ("confirmed", True)
    assert "fails at" in light["problem"]
    assert "a bound of 190, not 181" in heavy["problem"]

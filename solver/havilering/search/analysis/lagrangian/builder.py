"""Building the root's decision diagram, a trick at a time.

A *shape* is the suit lengths by seat, with the opening suit while that lasts. Each shape has four nodes in a row for
its leaders, and four in the next layer for its led suits. In the opening the leader makes no difference, and seat 0
stands for all.
"""

from typing import Annotated

from havilering.compiled.cards import ALL_SUITS, in_suit, seat_at, tricks_in
from havilering.compiled.suitings import suiting_of
from havilering.jit import Int8s, Int32s, Int64s, Layout, Records, bit, bits_below, each_bit, helper, inline, slot_of
from havilering.search.analysis.lagrangian.candidates import KINDS, kind_of, kind_with
from havilering.search.analysis.lagrangian.diagram import (
    MOST_ARCS,
    MOST_NODES,
    Diagram,
    index_arcs,
    lead_label,
    pack_arc,
)
from havilering.search.analysis.lagrangian.openings import NO_OPENING, opening_at, opening_leads
from havilering.search.analysis.root import Root
from havilering.search.shared.suit_lengths import (
    after_trick,
    held_by,
    playable_suits,
    suit_lengths,
    suits_held,
    winners_given_lead,
)

_SLOT_BITS = 16
_MOST_SHAPES = 2**_SLOT_BITS * 3 // 4  # of one layer


class _Shape(Layout):
    """`leaders` and `led_suits` are sets."""

    lengths: int
    opening: int
    leaders: int
    led_suits: int


class _Layer(Layout):
    first_node: int
    count: int
    shapes: Annotated[Records[_Shape], 2**_SLOT_BITS]


class Builder(Layout):
    layers: Annotated[Records[_Layer], 2]  # by the parity of the tricks played
    slots: Annotated[Int32s, 2**_SLOT_BITS]  # a hash table of the newest layer's shapes; a stale slot counts as empty
    slot_of_shape: Annotated[Int32s, 2**_SLOT_BITS]
    has_candidate: Annotated[Int8s, KINDS]


@inline
def source_node(root: Root, index: int, opening: int) -> int:
    """Where the lines start that have the opening at this index of those given to `build_diagram`."""
    return 4 * index + (int(root.leader) if opening == NO_OPENING else 0)


@inline
def _find_or_add(builder: Builder, layer: _Layer, lengths: int, opening: int) -> int:
    slot = slot_of(lengths + opening, _SLOT_BITS)
    while builder.slots[slot] < layer.count and builder.slot_of_shape[builder.slots[slot]] == slot:
        index = int(builder.slots[slot])
        if layer.shapes[index].lengths == lengths and layer.shapes[index].opening == opening:
            return index
        slot = (slot + 1) & bits_below(_SLOT_BITS)
    index = int(layer.count)
    layer.count += 1
    builder.slots[slot] = index
    builder.slot_of_shape[index] = slot
    shape = layer.shapes[index]
    shape.lengths = lengths
    shape.opening = opening
    shape.leaders = 0
    return index


@inline
def _add_arc(diagram: Diagram, tail: int, head: int, label: int) -> None:
    level = diagram.levels[0]
    diagram.arcs[level.arc_count] = pack_arc(tail, head, label)
    level.arc_count += 1


@inline
def _suits_allowed(root: Root, seat: int, is_first: bool) -> int:
    """As a set. Only a forced card takes any away."""
    if not is_first:
        return ALL_SUITS
    suits = 0
    for suit in range(4):
        if in_suit(root.choices[seat_at(seat, -root.leader)], suit):
            suits |= bit(suit)
    return suits


@inline
def _add_leads(root: Root, diagram: Diagram, layer: _Layer, index: int) -> None:
    shape = layer.shapes[index]
    allowed = _suits_allowed(root, root.leader, layer.first_node == 0)
    if shape.opening != NO_OPENING:
        allowed &= opening_leads(shape.lengths, shape.opening, allowed != ALL_SUITS)
    first_leader = layer.first_node + 4 * index
    first_suit = first_leader + 4 * layer.count
    shape.led_suits = 0
    for leader in each_bit(shape.leaders):
        suits = held_by(suits_held(shape.lengths), leader) & allowed
        shape.led_suits |= suits
        for suit in each_bit(suits):
            _add_arc(diagram, first_leader + leader, first_suit + suit, lead_label(4 * leader + suit))


@inline
def _add_winners(
    root: Root, builder: Builder, diagram: Diagram, shape: _Shape, following: _Layer, tail: int, suiting: int, led: int
) -> None:
    lengths = after_trick(shape.lengths, suiting)
    opening = opening_at(lengths, shape.opening)
    index = _find_or_add(builder, following, lengths, opening)
    for winner in each_bit(winners_given_lead(root.trumps, suiting, led)):
        if builder.has_candidate[kind_with(suiting, winner)]:
            leader = winner if lengths and opening == NO_OPENING else 0
            following.shapes[index].leaders |= bit(leader)
            _add_arc(diagram, tail, following.first_node + 4 * index + leader, kind_with(suiting, winner))


@inline
def _add_tricks(root: Root, builder: Builder, diagram: Diagram, layer: _Layer, following: _Layer, index: int) -> None:
    shape = layer.shapes[index]
    held = suits_held(shape.lengths)
    is_first = layer.first_node == 0
    for led in each_bit(shape.led_suits):
        tail = layer.first_node + 4 * (layer.count + index) + led
        for a in each_bit(playable_suits(held, 0, led) & _suits_allowed(root, 0, is_first)):
            for b in each_bit(playable_suits(held, 1, led) & _suits_allowed(root, 1, is_first)):
                for c in each_bit(playable_suits(held, 2, led) & _suits_allowed(root, 2, is_first)):
                    for d in each_bit(playable_suits(held, 3, led) & _suits_allowed(root, 3, is_first)):
                        _add_winners(root, builder, diagram, shape, following, tail, suiting_of(a, b, c, d), led)


@inline
def _start(root: Root, builder: Builder, diagram: Diagram, openings: Int64s) -> None:
    candidates = diagram.levels[0].candidates
    for kind in range(KINDS):
        builder.has_candidate[kind] = False
    for index in range(candidates.count):
        builder.has_candidate[kind_of(candidates.items[index])] = True
    diagram.levels[0].arc_count = 0
    layer = builder.layers[0]
    layer.first_node = 0
    layer.count = 0
    for opening in openings:
        index = _find_or_add(builder, layer, suit_lengths(root.hands, root.cards, 0), opening)
        layer.shapes[index].leaders = bit(source_node(root, 0, opening))


@helper
def build_diagram(root: Root, builder: Builder, diagram: Diagram, openings: Int64s) -> None:
    """Fill level 0, whose candidates are listed already."""
    level = diagram.levels[0]
    tricks = tricks_in(root.cards)
    _start(root, builder, diagram, openings)
    for played in range(tricks):
        layer = builder.layers[played % 2]
        following = builder.layers[1 - played % 2]
        following.first_node = layer.first_node + 8 * layer.count
        following.count = 0
        for index in range(layer.count):
            _add_leads(root, diagram, layer, index)
        for index in range(layer.count):
            if level.arc_count > MOST_ARCS or following.count > _MOST_SHAPES or following.first_node >= MOST_NODES:
                raise MemoryError
            _add_tricks(root, builder, diagram, layer, following, index)
    level.node_count = builder.layers[tricks % 2].first_node + 1
    index_arcs(diagram, level)

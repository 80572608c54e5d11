"""One search on several threads.

Technique: simplified ABDADA (Weill, 1996; Kerrigan). Every thread searches the whole tree, over one transposition
table. Far from the end each says which card it is trying, and the others leave that card until last, by when the table
usually knows its value. They all try the first card together, since it is mostly the only one that is needed.

What they tell each other changes only the order of the cards, so no race can change a value.
"""

import queue
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context

from havilering.jit import bit, bits_below, helper, inline, mix
from havilering.runtime.limits import new_meter
from havilering.runtime.metering import Meter, must_stop
from havilering.search.analysis.duel.nodes import Context, Node
from havilering.search.analysis.duel.ordering import best_index
from havilering.search.analysis.transposition import position_key

SHARED_FROM = 5  # tricks left; nearer the end or the horizon, a card takes less time than telling the others
_POLL_SECONDS = 0.01


@inline
def is_shared(context: Context, node: Node) -> bool:
    return bool(context.team.threads > 1 and node.tricks - context.worker.horizon // 2 >= SHARED_FROM)


@helper
def _untaken_index(context: Context, node: Node, place: int, left: int, is_first: bool) -> int:
    moves = context.team.moves[node.tricks]
    own = moves[context.worker.thread]
    before = own[place - 1] if place else position_key(node.hands, node.leader)
    start = mix(before) & ~bits_below(4)  # a move is a hash of the position and the cards before it, and its index
    untaken = left
    for thread in range(0 if is_first else context.team.threads):
        if moves[thread, place] & ~bits_below(4) == start:
            untaken &= ~bit(moves[thread, place] & bits_below(4))
    index = best_index(untaken or left, context.worker.merits[node.tricks, place])
    own[place] = start | index
    return index


@inline
def next_index(context: Context, node: Node, place: int, left: int, legal: int) -> int:
    """The card to try next, of those `left` among the `legal` ones."""
    if is_shared(context, node):
        return _untaken_index(context, node, place, left, left == legal)
    return best_index(left, context.worker.merits[node.tricks, place])


def ask_together(contexts: Sequence[Context], meter: Meter, ask: Callable[[Context], int]) -> int | None:
    """The first answer of any thread; or None if `meter`, which is charged for them all, stops them."""
    answers: queue.SimpleQueue[int | BaseException] = queue.SimpleQueue()

    def work(context: Context) -> None:
        try:
            value = ask(context)
            if not context.meter.halt:
                answers.put(value)
        except BaseException as error:
            answers.put(error)

    members = [context._replace(meter=new_meter()) for context in contexts]
    threads = [threading.Thread(target=copy_context().run, args=(work, member), daemon=True) for member in members]
    team = contexts[0].team
    team.moves[:] = 0
    team.threads = len(threads)
    nodes_before = int(meter.nodes)
    answer = None
    try:
        for thread in threads:
            thread.start()
        while answer is None and not must_stop(meter):
            with suppress(queue.Empty):
                answer = answers.get(timeout=_POLL_SECONDS)
            meter.nodes = nodes_before + sum(int(member.meter.nodes) for member in members)
    finally:
        for member in members:
            member.meter.halt = 1
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join()
        team.threads = 1
    if isinstance(answer, BaseException):
        raise answer
    return answer

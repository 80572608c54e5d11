"""A binary max-heap of integers, in the first `size` items of an array."""

from havilering.jit.decorators import inline
from havilering.jit.layouts import Int64s


@inline
def _sift_down(heap: Int64s, size: int, index: int) -> None:
    item = heap[index]
    while 2 * index + 1 < size:
        child = 2 * index + 1
        if child + 1 < size and heap[child + 1] > heap[child]:
            child += 1
        if heap[child] <= item:
            break
        heap[index] = heap[child]
        index = child
    heap[index] = item


@inline
def heapify(heap: Int64s, size: int) -> None:
    for index in range(size // 2 - 1, -1, -1):
        _sift_down(heap, size, index)


@inline
def pop_greatest(heap: Int64s, size: int) -> int:
    """Remove the greatest item. The heap's size is then one less."""
    greatest = heap[0]
    heap[0] = heap[size - 1]
    _sift_down(heap, size - 1, 0)
    return int(greatest)

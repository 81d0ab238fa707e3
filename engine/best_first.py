"""The queue of `lossguide`, which splits one leaf at a time: the highest gain, then the lowest id.

It is a binary heap of node ids in an array: entry i comes before the entries 2i + 1 and 2i + 2.
Python's `heapq` would do, but a kernel has no lists.
"""

from boostscope.engine.compiling import Array, inlined, kernel


@inlined
def comes_before(nodes: Array, one: int, other: int) -> bool:
    gain, rival = nodes[one].gain, nodes[other].gain
    return bool(gain > rival or (gain == rival and one < other))


@kernel
def best_leaf(queue: Array, nodes: Array, first: int, last: int) -> int:
    """Adds the newest nodes, first..last, to the queue, and takes out the best leaf of all."""
    waiting = first // 2  # Every split so far took out one leaf, and brought two.
    for index in range(first, last):
        place = waiting + index - first
        while place > 0 and comes_before(nodes, index, queue[(place - 1) // 2]):
            queue[place], place = queue[(place - 1) // 2], (place - 1) // 2
        queue[place] = index
    size = waiting + last - first - 1
    best, sinking, place = int(queue[0]), int(queue[size]), 0
    while 2 * place + 1 < size:
        below = 2 * place + 1
        if below + 1 < size and comes_before(nodes, queue[below + 1], queue[below]):
            below += 1
        if comes_before(nodes, sinking, queue[below]):
            break
        queue[place], place = queue[below], below
    queue[place] = sinking
    return best

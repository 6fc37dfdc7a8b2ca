"""Which references are still needed at each point of the graph."""

from collections.abc import Iterator

from jglass.codegen.values import REF
from jglass.engine.jit.optimizer import nodes
from jglass.engine.jit.optimizer.graph import Block, Graph, Node
from jglass.engine.operations import Effect


def references_used(node: Node) -> list[Node]:
    return [value for value in node.uses() if value.kind is REF and value.operation]


def live_on_entry(graph: Graph) -> dict[Block, set[Node]]:
    """Those that a block and the blocks after it use, without its own phis."""
    used: dict[Block, set[Node]] = {}
    defined: dict[Block, set[Node]] = {}
    for block in graph.blocks:
        defined[block] = {*block.phis, *block.nodes}
        found = {value for node in block.nodes for value in references_used(node)}.union(_phi_inputs(block))
        exits = [
            block.header and block.header.handler,
            *(s.header and s.header.entry for s in block.successors if s.index > block.index),
        ]
        found.update(value for side_exit in exits if side_exit for value in side_exit.uses() if value.kind is REF)
        used[block] = found - defined[block]
    changed, has_loops = True, any(block.header for block in graph.blocks)
    while changed:
        changed = False
        for block in reversed(graph.blocks):
            live = used[block]
            before = len(live)
            for successor in block.successors:
                live |= used[successor] - defined[block]
            changed |= has_loops and len(live) != before
    return used


def _phi_inputs(block: Block) -> Iterator[Node]:
    for successor in block.successors:
        if successor.phis:
            index = successor.predecessors.index(block)
            yield from (
                phi.arguments[index] for phi in successor.phis if phi.kind is REF and phi.arguments[index].operation
            )


def live_at_safepoints(graph: Graph) -> dict[Node, set[Node]]:
    """What the collector must find, and may move, while each operation that can leave is running."""
    on_entry, found = live_on_entry(graph), {}
    for block in graph.blocks:
        if not any(node.point for node in block.nodes):
            continue
        live = set(_phi_inputs(block)).union(*(on_entry[successor] for successor in block.successors))
        for node in reversed(block.nodes):
            live.discard(node)
            if node.operation is nodes.call:
                # The arguments are the callee's to keep alive.
                found[node] = live.union(
                    value for value in (node.exit.uses() if node.exit else ()) if value.kind is REF
                )
            live.update(references_used(node))
            if node.operation is not nodes.call and node.operation.effect is Effect.LEAVES:  # type: ignore[union-attr]
                found[node] = set(live)
    return found

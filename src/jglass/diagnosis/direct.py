"""Full direct memory: the holder of the buffers, or the line that called `Unsafe`."""

from dataclasses import replace

import numpy as np

from jglass.analysis.catalog import Reach
from jglass.areas.direct_memory import Block, Use
from jglass.diagnosis.examination import method_of, one_request
from jglass.diagnosis.lifetimes import FEWEST_IN_A_PILE, judge_holder
from jglass.diagnosis.results import Failure, Judgement, finding, suspect_without_chain
from jglass.diagnosis.scene import Scene, births_in_order, by_weight, in_area, recent

_BUFFER = "java.nio.DirectByteBuffer"


def judge_direct(scene: Scene, blocks: dict[int, Block], failure: Failure | None) -> Judgement:
    if failure and (not blocks or failure.request_bytes * 2 >= failure.limit_bytes):
        return one_request(failure)
    graph = scene.graph
    addresses = np.array(list(blocks), np.uint64)
    sizes, sites = np.array([block[:2] for block in blocks.values()], np.int64).T
    is_raw = np.array([block.use is Use.RAW for block in blocks.values()])
    births, total = births_in_order(sizes), int(sizes.sum())

    # A buffer that owns its block has a cleaner. A slice of it has none.
    buffers = graph.instances(lambda java_class: java_class.name == _BUFFER)
    buffers = buffers[(graph.field_column(buffers, "cleaner") != 0) & (graph.reach[buffers] == Reach.STRONG)]
    by_address = np.argsort(addresses)
    owned = by_address[np.searchsorted(addresses[by_address], graph.field_column(buffers, "address"), "right") - 1]
    is_inside = graph.field_column(buffers, "address") - addresses[owned] < sizes[owned].astype(np.uint64)
    buffers, owned = buffers[is_inside], owned[is_inside]

    weights = recent(sizes, births)
    if weights[is_raw].sum() > weights[owned].sum():
        site = by_weight(sites[is_raw], weights[is_raw])[0]
        chosen = is_raw & (sites == site)
        count, size, lines = int(chosen.sum()), int(sizes[chosen].sum()), scene.line_names([site])
        holder = method_of(lines[0]) if lines else "sun.misc.Unsafe.allocateMemory"
        suspect = replace(
            suspect_without_chain(holder, "native memory", count, size, lines), share=round(size / total, 4)
        )
        if count < FEWEST_IN_A_PILE:
            return Judgement("overflow", [finding("few-objects")], [suspect])
        return Judgement("leak", [finding("never-freed", count=count)], [suspect])
    if not len(buffers):
        return Judgement("undetermined", [finding("uncollected-buffers")])

    candidates = scene.holders(buffers, sizes[owned], births[owned])
    groups = [owned[np.isin(buffers, each.members)] for each in candidates]
    chosen_at = scene.latest_phase(groups, sites)
    candidate, held = candidates[chosen_at], groups[chosen_at]
    lines = scene.line_names(by_weight(sites[held], sizes[held]))
    suspect = in_area(candidate.suspect, _BUFFER, len(held), int(sizes[held].sum()), total, lines)
    return judge_holder(scene, candidate._replace(suspect=suspect))

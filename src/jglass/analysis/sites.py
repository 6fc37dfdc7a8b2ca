"""Allocation sites, from the stack trace that each object's record names. HotSpot's own dumps have none."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from jglass.analysis.catalog import WORD
from jglass.analysis.graph import Graph, batches
from jglass.analysis.origins import Application
from jglass.analysis.results import Site
from jglass.hprof.file import Array


class Sites:
    def __init__(self, graph: Graph, application: Application) -> None:
        self._graph = graph
        self.frames = {
            serial: str(next((frame for frame in trace if application.owns(frame.class_name)), trace[0]))
            for serial, trace in graph.catalog.allocation_traces.items()
        }

    def __bool__(self) -> bool:
        return bool(self.frames)

    def of(self, node: int) -> str | None:
        return self.frames.get(int(self._graph.trace_serials(np.array([node]))[0]))

    def tally(self, nodes: Array) -> list[Site]:
        """Most bytes first."""
        totals: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0])
        for batch in batches(len(nodes)) if self else ():
            serials, inverse, counts = np.unique(self._graph.trace_serials(nodes[batch]), False, True, True)
            words = np.bincount(inverse, self._graph.words[nodes[batch]])
            for serial, count, size in zip(serials.tolist(), counts.tolist(), words.tolist(), strict=True):
                if frame := self.frames.get(serial):
                    totals[frame][0] += count
                    totals[frame][1] += int(size) * WORD
        sites = (Site(frame, *total) for frame, total in totals.items())
        return sorted(sites, key=lambda site: (-site.shallow_bytes, site.frame))

    def nodes(self, sites: Iterable[int | str]) -> Array:
        """The objects allocated at any of `sites`, each a stack trace's serial or a frame as `tally` writes it."""
        wanted: Collection[int | str] = set(sites)
        serials = [site for site in wanted if not isinstance(site, str)]
        serials += [serial for serial, frame in self.frames.items() if frame in wanted]
        return self._graph.select(lambda batch: np.isin(self._graph.trace_serials(batch), serials))

"""What filled the heap, and how far one dump can tell a leak from an overflow."""

from dataclasses import asdict

from jglass.analysis.catalog import WORD, JavaThread, Reach
from jglass.analysis.graph import Graph
from jglass.analysis.histogram import histogram
from jglass.analysis.inspection import describe_thread
from jglass.analysis.paths import Paths
from jglass.analysis.results import Amount, Explanation, Summary, Suspect, Verdict
from jglass.language import N_, phrase

_LARGEST_CLASSES = 10
_MOST_OF_THE_HEAP = 0.5
_MUCH_OF_THE_HEAP = 0.25
_MANY_ELEMENTS = 100

_COMPARE = phrase(N_("Take two dumps some time apart: `jglass diff` finds the holder that grew."))
_TRUNCATED = phrase(N_("The dump is truncated, so the true holder may be in the part that is missing."))
_NO_FAILURE = phrase(N_("No thread in this dump was throwing an OutOfMemoryError."))
_NO_HOLDER = phrase(N_("No one holder has much of the heap."))
_SEE_FINALIZER = phrase(N_("`jglass threads` shows whether the Finalizer thread is stuck or only slow."))
_ONE_ARRAY = phrase(N_("It is one array, so nothing has piled up: the work needs a larger heap."))
_IF_IT_RETURNS = phrase(
    N_("If that call is meant to return, this is an overflow: give it a larger heap, or less work at a time.")
)
_IF_IT_RUNS_ON = phrase(N_("If it is meant to run for ever, this is a leak."))
_THREAD_LOCAL = N_("The thread-local {holder} holds {share:.0%} of the heap.")
_IDLE_THREAD = N_("It is still full in {count} idle thread: it outlives the work that filled it.")
_IDLE_THREADS = N_("It is still full in {count} idle threads: it outlives the work that filled it.")
_FINALIZABLE = N_("{share:.0%} of the heap is dead but for its finalize methods.")
_LOCAL = N_("{holder} holds {share:.0%} of the heap, through a local variable of the thread that failed, in {frame}.")
_LARGEST = N_(
    "{holder} holds {share:.0%} of the heap. One dump does not show whether it keeps growing or is meant to be this "
    "large."
)


def summarise(graph: Graph) -> Summary:
    catalog = graph.catalog
    amounts = (Amount(objects, words * WORD) for objects, words in catalog.reach_totals.tolist())
    layout = asdict(catalog.layout)
    return Summary(
        objects=len(graph),
        classes=len(graph.mirrored),
        bytes=int(catalog.reach_totals[:, 1].sum()) * WORD,
        reachability={reach.name.lower(): amount for reach, amount in zip(Reach, amounts, strict=True)},
        layout={name: layout[name] for name in ("header_size", "reference_size", "alignment")},
        truncated=catalog.truncated,
        warnings=catalog.warnings,
    )


def explain(paths: Paths, suspects: list[Suspect]) -> Explanation:
    graph = paths.graph
    failing = next((thread for thread in graph.threads.values() if thread.ran_out_of_memory), None)
    verdict, evidence = _judge(paths, suspects, failing)
    thread = describe_thread(graph, failing) if failing else None
    largest = histogram(graph, "class", retained=False)[:_LARGEST_CLASSES]
    return Explanation(verdict, evidence, suspects, thread, largest, summarise(graph))


def _judge(paths: Paths, suspects: list[Suspect], failing: JavaThread | None) -> tuple[Verdict, list[str]]:
    graph = paths.graph
    if graph.catalog.truncated:
        return "undetermined", [_TRUNCATED]
    if failing is None:
        return "undetermined", [_NO_FAILURE, _COMPARE]
    if not suspects:
        return "undetermined", [_NO_HOLDER, _COMPARE]

    def is_idle(thread: JavaThread) -> bool:
        return not any(paths.application.owns(frame.class_name) for frame in thread.frames)

    for suspect in suspects:
        if suspect.kind == "thread-local" and suspect.share >= _MUCH_OF_THE_HEAP and suspect.objects >= _MANY_ELEMENTS:
            holders = (each for node, each in graph.threads.items() if graph.thread_name(node) in suspect.threads)
            if idle := sum(map(is_idle, holders)):
                return "leak", [
                    _about(suspect, _THREAD_LOCAL),
                    phrase(_IDLE_THREADS if idle > 1 else _IDLE_THREAD, count=idle),
                ]

    first = suspects[0]
    if first.kind == "finalizer":
        return "undetermined", [_about(first, _FINALIZABLE), _SEE_FINALIZER]
    if first.frame and first.path[0].id == graph.id(failing.node):
        is_one_array = first.objects == 1 and [step.class_name for step in first.path[1:]] == [first.accumulates]
        if is_one_array and first.share >= _MOST_OF_THE_HEAP:
            return "overflow", [_about(first, _LOCAL), _ONE_ARRAY]
        return "undetermined", [_about(first, _LOCAL), _IF_IT_RETURNS, _IF_IT_RUNS_ON]
    return "undetermined", [_about(first, _LARGEST), _COMPARE]


def _about(suspect: Suspect, template: str) -> str:
    return phrase(template, holder=suspect.holder, share=suspect.share, frame=suspect.frame)

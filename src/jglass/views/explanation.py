"""Words for an explanation: the verdict, each suspect with its chain, and the state of the heap."""

from jglass.analysis.results import Explanation, HistogramRow, Step, Summary, Suspect, ThreadInfo
from jglass.views.document import Block, Column, Heading, Line, Listing, Paragraph, Table, counted, size

_SUSPECTS_IN_FULL = 3
_NAMES_SHOWN = 4
_FRAMES_SHOWN = 8
_HOLDERS = {
    "static": "The static field {}",
    "field": "The field {}",
    "thread-local": "The thread-local {}",
    "local": "A local variable of {}",
    "thread": "The {}",
    "finalizer": "The finalizer queue ({})",
    "root": "The GC root {}",
}
_NOT_STRONG = {
    "soft": "only softly held",
    "weak": "only weakly held",
    "finalizer": "waiting to be finalized",
    "phantom": "only phantom-reachable",
    "garbage": "garbage",
}


def explanation_blocks(explanation: Explanation) -> list[Block]:
    blocks: list[Block] = [Heading(f"Verdict: {explanation.verdict}"), *map(Paragraph, explanation.evidence)]
    for rank, suspect in enumerate(explanation.suspects[:_SUSPECTS_IN_FULL], 1):
        blocks += [Heading(f"Suspect {rank}: {suspect.holder}"), *suspect_blocks(suspect)]
    if others := explanation.suspects[_SUSPECTS_IN_FULL:]:
        columns = [Column("Holder"), Column("Retained", True), Column("Share", True), Column("Accumulates")]
        rows = [
            [s.holder, size(s.retained_bytes), f"{s.share:.0%}", f"{s.objects:,} × {s.accumulates}"] for s in others
        ]
        blocks += [Heading("Smaller holders"), Table(columns, rows)]
    if explanation.failing_thread:
        blocks += _failing_thread(explanation.failing_thread)
    blocks += [Heading("The heap"), Paragraph(_heap_sentence(explanation.summary))]
    return [*blocks, histogram_table(explanation.largest_classes[:5], "Class")]


def suspect_blocks(suspect: Suspect) -> list[Block]:
    sentence = f"{_HOLDERS[suspect.kind].format(suspect.holder)} holds {suspect.objects:,} × {suspect.accumulates}"
    if suspect.threads and (suspect.kind != "thread" or len(suspect.threads) > 1):
        sentence += f" in {'thread' if len(suspect.threads) == 1 else 'threads'} {_some(suspect.threads)}"
    sentence += f". It retains {size(suspect.retained_bytes)}"
    if suspect.shared_bytes * 100 > suspect.retained_bytes:
        sentence += f", and shares {size(suspect.shared_bytes)} more with other holders"
    blocks: list[Block] = [Paragraph(f"{sentence}: {suspect.share:.0%} of the live heap."), chain_listing(suspect.path)]
    if suspect.allocated_at:
        blocks.append(Paragraph(f"Allocated at {_some(suspect.allocated_at)}."))
    if suspect.sample:
        blocks += [Paragraph("For example:"), Listing([Line(text) for text in suspect.sample])]
    return blocks


def chain_listing(path: list[Step]) -> Listing:
    lines = []
    for position, step in enumerate(path):
        title = step.class_name if step.thread is None else f'{step.class_name} "{step.thread}"'
        if not position:
            lines.append(Line(title, f"{step.id}, {step.via}"))
        else:
            via = f"(through {counted(step.folded, 'object')})" if step.folded else step.via
            lines.append(Line(f"{via} → {title}", str(step.id), 1))
    return Listing(lines)


def histogram_table(rows: list[HistogramRow], group: str) -> Table:
    columns = [Column("Objects", True), Column("Shallow", True), Column("Retained", True), Column(group)]
    cells = [
        [f"{row.objects:,}", size(row.shallow_bytes), size(row.retained_bytes or 0), row.class_name] for row in rows
    ]
    if all(row.retained_bytes is None for row in rows):
        return Table([*columns[:2], columns[3]], [[*row[:2], row[3]] for row in cells])
    return Table(columns, cells)


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _failing_thread(thread: ThreadInfo) -> list[Block]:
    frames = thread.frames[1:]
    lines = [Line(f"at {frame.frame}") for frame in frames[:_FRAMES_SHOWN]]
    if len(frames) > _FRAMES_SHOWN:
        lines.append(Line(f"... {counted(len(frames) - _FRAMES_SHOWN, 'more frame')}"))
    return [
        Heading(f'The error was thrown in thread "{thread.name}"'),
        Paragraph("This is the request that did not fit, which need not be what filled the heap."),
        Listing(lines),
    ]


def _heap_sentence(summary: Summary) -> str:
    parts = [f"{size(summary.reachability['strong'].bytes)} is live"]
    for reach, words in _NOT_STRONG.items():
        amount = summary.reachability[reach].bytes
        if reach == "garbage" and summary.truncated:
            words = "garbage or held by what is missing"
        if amount * 1000 >= summary.bytes or reach == "garbage":
            parts.append(f"{size(amount)} ({amount / max(summary.bytes, 1):.0%}) is {words}")
    sentence = f"{size(summary.bytes)} in {counted(summary.objects, 'object')}: {', '.join(parts)}."
    return " ".join([sentence, *(f"Warning: {warning}" for warning in summary.warnings)])

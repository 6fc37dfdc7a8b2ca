"""Words for an explanation: the verdict, each suspect with its chain, and the state of the heap."""

from jglass.analysis.results import Explanation, Grouping, HistogramRow, Step, Summary, Suspect, ThreadInfo
from jglass.language import N_, _, ngettext, translated
from jglass.views.document import Block, Column, Heading, Line, Listing, Paragraph, Table, size

SUSPECTS_IN_FULL = 3
VERDICTS = {"leak": N_("leak"), "overflow": N_("overflow"), "undetermined": N_("undetermined")}
_NAMES_SHOWN = 4
_FRAMES_SHOWN = 8
_HOLDERS = {
    "static": N_("The static field {holder}"),
    "field": N_("The field {holder}"),
    "thread-local": N_("The thread-local {holder}"),
    "local": N_("A local variable of {holder}"),
    "thread": N_("The {holder}"),
    "finalizer": N_("The finalizer queue ({holder})"),
    "native": N_("Native code ({holder})"),
    "root": N_("The GC root {holder}"),
}
_NOT_STRONG = {
    "soft": N_("only softly held"),
    "weak": N_("only weakly held"),
    "finalizer": N_("waiting to be finalized"),
    "phantom": N_("only phantom-reachable"),
    "garbage": N_("garbage"),
}
_GROUPS = {"class": N_("Class"), "package": N_("Package"), "loader": N_("Loader")}


def explanation_blocks(explanation: Explanation) -> list[Block]:
    blocks: list[Block] = [Heading(verdict_title(explanation))]
    blocks += [Paragraph(translated(sentence)) for sentence in explanation.evidence]
    for rank, suspect in enumerate(explanation.suspects[:SUSPECTS_IN_FULL], 1):
        blocks += [Heading(suspect_title(rank, suspect)), Paragraph(holding_sentences(suspect))]
        blocks += [chain_listing(suspect.path), *origin_blocks(suspect)]
    blocks += smaller_holder_blocks(explanation)
    if explanation.failing_thread:
        blocks += failing_thread_blocks(explanation.failing_thread)
    blocks += [Heading(_("The heap")), *summary_blocks(explanation.summary)]
    return [*blocks, histogram_table(explanation.largest_classes[:5], "class")]


def verdict_title(explanation: Explanation) -> str:
    return _("Verdict: {verdict}").format(verdict=_(VERDICTS[explanation.verdict]))


def suspect_title(rank: int, suspect: Suspect) -> str:
    return _("Suspect {rank}: {holder}").format(rank=rank, holder=suspect.holder)


def holding_sentences(suspect: Suspect) -> str:
    holds = _("{holder} holds {objects}.")
    if suspect.threads and (suspect.kind != "thread" or len(suspect.threads) > 1):
        holds = ngettext(
            "{holder} holds {objects} in thread {threads}.",
            "{holder} holds {objects} in threads {threads}.",
            len(suspect.threads),
        )
    retains = _("It retains {size}: {share:.0%} of the live heap.")
    if suspect.shared_bytes * 100 > suspect.retained_bytes:
        retains = _("It retains {size}, and shares {shared} more with other holders: {share:.0%} of the live heap.")
    return f"{holds} {retains}".format(
        holder=_(_HOLDERS[suspect.kind]).format(holder=suspect.holder),
        objects=f"{suspect.objects:,} × {suspect.accumulates}",
        threads=_some(suspect.threads),
        size=size(suspect.retained_bytes),
        shared=size(suspect.shared_bytes),
        share=suspect.share,
    )


def origin_blocks(suspect: Suspect) -> list[Block]:
    blocks: list[Block] = []
    if suspect.allocated_at:
        blocks.append(Paragraph(_("Allocated at {lines}.").format(lines=_some(suspect.allocated_at))))
    if suspect.sample:
        blocks += [Paragraph(_("For example:")), Listing([Line(text) for text in suspect.sample])]
    return blocks


def smaller_holder_blocks(explanation: Explanation) -> list[Block]:
    columns = [Column(_("Holder")), Column(_("Held"), True), Column(_("Share"), True), Column(_("Accumulates"))]
    rows = [
        [
            *(each.holder, size(each.retained_bytes + each.shared_bytes)),
            *(f"{each.share:.0%}", f"{each.objects:,} × {each.accumulates}"),
        ]
        for each in explanation.suspects[SUSPECTS_IN_FULL:]
    ]
    return [Heading(_("Smaller holders")), Table(columns, rows)] if rows else []


def chain_listing(path: list[Step]) -> Listing:
    roots = [Line(step_title(step), f"{step.id}, {step_reference(step)}") for step in path[:1]]
    return Listing(roots + [Line(f"{step_reference(step)} → {step_title(step)}", str(step.id), 1) for step in path[1:]])


def step_title(step: Step) -> str:
    return step.class_name if step.thread is None else f'{step.class_name} "{step.thread}"'


def step_reference(step: Step) -> str:
    through = ngettext("(through {count:,} object)", "(through {count:,} objects)", step.folded)
    return through.format(count=step.folded) if step.folded else translated(step.via)


def histogram_table(rows: list[HistogramRow], by: Grouping) -> Table:
    columns = [*(Column(title, True) for title in (_("Objects"), _("Shallow"), _("Retained"))), Column(_(_GROUPS[by]))]
    cells = [
        [f"{row.objects:,}", size(row.shallow_bytes), size(row.retained_bytes or 0), row.class_name] for row in rows
    ]
    if all(row.retained_bytes is None for row in rows):
        return Table([*columns[:2], columns[3]], [[*row[:2], row[3]] for row in cells])
    return Table(columns, cells)


def listed(items: list[str]) -> str:
    return _(", ").join(items)


def _some(names: list[str]) -> str:
    shown, more = listed(names[:_NAMES_SHOWN]), len(names) - _NAMES_SHOWN
    return _("{names} and {count:,} more").format(names=shown, count=more) if more > 0 else shown


def failing_thread_blocks(thread: ThreadInfo) -> list[Block]:
    frames = thread.frames[1:]
    lines = [Line(f"at {frame.frame}") for frame in frames[:_FRAMES_SHOWN]]
    if (more := len(frames) - _FRAMES_SHOWN) > 0:
        lines.append(Line(ngettext("... {count:,} more frame", "... {count:,} more frames", more).format(count=more)))
    return [
        Heading(_('The error was thrown in thread "{thread}"').format(thread=thread.name)),
        Paragraph(_("This is the request that did not fit, which need not be what filled the heap.")),
        Listing(lines),
    ]


def summary_blocks(summary: Summary) -> list[Block]:
    parts = [_("{size} is live").format(size=size(summary.reachability["strong"].bytes))]
    for reach, words in _NOT_STRONG.items():
        amount = summary.reachability[reach].bytes
        state = _("garbage or held by what is missing") if reach == "garbage" and summary.truncated else _(words)
        if amount * 1000 >= summary.bytes or reach == "garbage":
            share = amount / max(summary.bytes, 1)
            parts.append(_("{size} ({share:.0%}) is {state}").format(size=size(amount), share=share, state=state))
    total = ngettext("{size} in {count:,} object: {parts}.", "{size} in {count:,} objects: {parts}.", summary.objects)
    sentence = total.format(size=size(summary.bytes), count=summary.objects, parts=listed(parts))
    return [Paragraph(sentence), *(Paragraph(warning_text(translated(each))) for each in summary.warnings)]


def warning_text(warning: str) -> str:
    return _("Warning: {warning}").format(warning=warning)

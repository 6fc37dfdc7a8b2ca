"""The pictures that reports share: the chain from a root, and the map of retained memory."""

import re
from typing import Any

from jglass.analysis.results import Region, Step, Suspect
from jglass.language import N_, _, translated
from jglass.views.document import Paragraph, printable, size
from jglass.views.explanation import step_reference, step_title
from jglass.views.report.page import Chain, Link, Map, Role, Section, Tone

TONES: dict[str, Tone] = {"leak": "bad", "overflow": "bad", "undetermined": "doubtful"}
_PACKAGE = re.compile(r'"[^"]*"|\b(?:[a-z_][a-z_\d]*\.)+(?=[A-Z$])')
_KINDS = {
    "root": N_("Classes and threads"),
    "application": N_("The application's objects"),
    "collection": N_("Maps, lists and sets"),
    "data": N_("Strings and arrays of values"),
    "library": N_("Other library objects"),
}


def without_packages(text: str) -> str:
    return _PACKAGE.sub(lambda found: found[0] if found[0].startswith('"') else "", text)


def suspect_tiles(suspect: Suspect) -> list[tuple[str, str]]:
    figures = [(size(suspect.retained_bytes + suspect.shared_bytes), _("held"))]
    return [*figures, (f"{suspect.objects:,}", without_packages(suspect.accumulates))]


def chain_picture(path: list[Step], holder: str, objects: int, accumulates: str, held_bytes: int) -> Chain:
    """It ends in a pile of what accumulates."""
    links = []
    for position, step in enumerate(path):
        title, via = step_title(step), step_reference(step)
        if not position:
            links.append(Link("", without_packages(title), via, f"{title} {step.id}", "root"))
            continue
        is_held = step.via.endswith(holder) or f" {holder}(" in step.via
        # A list that is growing shares its array with a frame, and "retains 24 B" would only mislead.
        is_telling = 2 * step.retained_bytes >= held_bytes
        note = _("retains {size}").format(size=size(step.retained_bytes)) if is_telling else ""
        role: Role = "held" if is_held else "step"
        links.append(Link(without_packages(via), without_packages(title), note, f"{title} {step.id}", role))
    if objects > 1 or path[-1].class_name != accumulates:
        links.append(Link("", without_packages(accumulates), f"× {objects:,}", accumulates, "pile"))
    return Chain(links)


def suspect_chain(suspect: Suspect) -> Chain:
    return chain_picture(suspect.path, suspect.holder, suspect.objects, suspect.accumulates, suspect.retained_bytes)


def map_section(title: str, whole: Region) -> Section:
    words = _("Each box lies inside what keeps it alive, and is as large as what it retains. Choose one to zoom in.")
    legend = {kind: _(name) for kind, name in _KINDS.items()}
    return Section(title, [Paragraph(words), region_map(title, whole, _("Live heap"), legend)])


def region_map(label: str, whole: Region, name: str, legend: dict[str, str]) -> Map:
    boxes: list[dict[str, Any]] = []

    def add(region: Region, title: str, parent: int | None) -> None:
        via = translated(region.via or "")
        field = via.rpartition(".")[2] if re.search(r"\.[\w$]+$", via) else ""
        index = len(boxes)
        boxes.append(
            {
                "parent": parent,
                "label": printable(f"{field}: " * bool(field) + without_packages(title)),
                "name": printable(f"{via} → {title}" if via else title),
                "kind": region.kind,
                "bytes": region.retained_bytes,
                "size": size(region.retained_bytes),
                "share": f"{region.retained_bytes / max(whole.retained_bytes, 1):.1%}",
            }
        )
        for child in region.children:
            add(child, f"{child.objects:,} × " * (child.objects > 1) + child.class_name, index)

    add(whole, name, None)
    return Map(label, {"boxes": boxes}, legend)

"""Describes an error in the terms of its area: what was asked for, what is in use, and what sets the limit."""

from jglass.areas.direct_memory import Use
from jglass.areas.throwing import AreaFull, Throw
from jglass.diagnosis.injection import InjectedFailure
from jglass.diagnosis.places import Place
from jglass.diagnosis.results import Area, Failure
from jglass.options import Era
from jglass.vm.machine import Machine


def area_of(error: Throw) -> Area:
    return error.area if isinstance(error, AreaFull) else "stack"  # type: ignore[return-value]


def error_text(error: Throw) -> str:
    return error.name.replace("/", ".") + (f": {error.message}" if error.message else "")


def describe(machine: Machine, error: Throw, places: list[Place], catcher: Place | None) -> Failure:
    area = area_of(error)
    used, limit, option = use_of(machine, area)
    if area == "heap" and error.message == "Requested array size exceeds VM limit":
        option = ""
    return Failure(
        area=area,
        error=error_text(error),
        thread=machine.scheduler.current.name,
        line=next((str(place) for place in places if place.is_application), None),
        request=error.what if isinstance(error, AreaFull) else "",
        request_bytes=error.request if isinstance(error, AreaFull) else 0,
        used_bytes=used,
        limit_bytes=limit,
        option=option,
        caught_in=str(catcher) if catcher else None,
        is_injected=isinstance(error, InjectedFailure),
    )


def use_of(machine: Machine, area: Area) -> tuple[int, int, str]:
    """The bytes in use, the limit, and its option. An area with no limit of its own has what the budget leaves."""
    options, spare = machine.options, machine.budget.limit - machine.budget.used
    if area == "heap":
        return machine.heap.used, machine.heap.max_capacity, "-Xmx"
    if area == "stack":
        size = machine.scheduler.current.stack.size
        return size, size, "-Xss"
    if area == "threads":
        used, limit, option = machine.stacks.reserved, None, ""
    elif area == "method-area":
        used, limit = machine.method_area.used, options.method_area_maximum
        option = "-XX:MaxMetaspaceSize" if options.era is Era.MODERN else "-XX:MaxPermSize"
    else:
        direct = machine.direct_memory
        used, limit, option = direct.used, direct.limit, "-XX:MaxDirectMemorySize"
        if limit is None and not direct.used_by[Use.RAW]:
            limit = machine.heap.max_capacity
    if limit is None or limit > used + spare:
        return used, used + spare, "--process-memory"
    return used, limit, option

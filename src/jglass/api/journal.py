"""Notes the events of a run, within the VM's process."""

from collections import deque
from collections.abc import Sequence

from jglass.api.events import AreaExhausted, ClassLoaded, ClassUnloaded, Collected, Event, Uncaught
from jglass.areas.classes import Class
from jglass.areas.handles import Handle
from jglass.areas.objects import text_of
from jglass.areas.throwing import Throw
from jglass.diagnosis.failures import area_of, error_text
from jglass.gc.events import Collection
from jglass.natives.monitoring.figures import Figures
from jglass.threads.thread import JavaThread
from jglass.vm.machine import Machine

_MOST_EVENTS = 100_000


class Journal:
    def __init__(self, machine: Machine) -> None:
        self.events: deque[Event] = deque(maxlen=_MOST_EVENTS)
        self.count = 0
        """With the earliest, which a long run has pushed out of `events`."""
        self._figures, self._scheduler = machine.natives.part(Figures), machine.scheduler
        machine.collector.after.append(self._collected)
        machine.method_area.listeners.append(self)
        machine.throwables.observers.append(self._exhausted)
        machine.threads.uncaught_observers.append(self._uncaught)

    def _note(self, event: Event) -> None:
        self.events.append(event)
        self.count += 1

    def _collected(self, collection: Collection) -> None:
        before, after = (
            {name: usage.used for name, usage in spaces.items()} for spaces in (collection.before, collection.after)
        )
        kind, cause, outcome = collection.kind.lower(), collection.cause, collection.outcome.value
        self._note(Collected(self._figures.uptime, kind, cause, outcome, collection.duration, before, after))

    def loaded(self, klass: Class) -> None:
        if _is_of_interest(klass):
            self._note(ClassLoaded(self._figures.uptime, klass.java_name))

    def unloaded(self, classes: Sequence[Class]) -> None:
        for klass in filter(_is_of_interest, classes):
            self._note(ClassUnloaded(self._figures.uptime, klass.java_name))

    def _exhausted(self, error: Throw, throwable: Handle) -> None:
        self._note(AreaExhausted(self._figures.uptime, area_of(error), error_text(error), self._scheduler.current.name))

    def _uncaught(self, thread: JavaThread, throwable: Handle) -> None:
        message = throwable["detailMessage"]
        self._note(Uncaught(self._figures.uptime, throwable.klass.java_name, message and text_of(message), thread.name))


def _is_of_interest(klass: Class) -> bool:
    return klass.has_file and not klass.loader.trusted

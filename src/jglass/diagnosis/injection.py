"""`--fail-allocation`: throws an `OutOfMemoryError` at a chosen allocation, once."""

from jglass.areas.sites import UNKNOWN_SITE
from jglass.areas.throwing import AreaFull
from jglass.options import AllocationFault
from jglass.vm.machine import Machine


class InjectedFailure(AreaFull):
    pass


class Injector:
    """Counts the allocations that the application's lines make, or that the library makes for them."""

    def __init__(self, machine: Machine, fault: AllocationFault) -> None:
        self._fault, self._sites = fault, machine.sites.by_number
        self.count = 0
        self.is_waiting = True
        machine.objects.on_allocation.append(self._count)
        self._collector = machine.collector
        self._collector.set_alarm(self, 0)

    def _count(self, site: int, size: int, what: str) -> None:
        fault = self._fault
        if not self.is_waiting or site == UNKNOWN_SITE:
            return
        if fault.file is None or self._sites[site][-2:] == (fault.file, fault.line):
            self.count += 1
            if self.count == fault.nth:
                self.is_waiting = False
                self._collector.set_alarm(self, None)
                raise InjectedFailure("heap", "Java heap space", size, what)

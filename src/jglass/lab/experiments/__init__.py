"""The catalogue. A new experiment is a Java file in `programs/`, and a declaration in its area's module."""

from jglass.lab.experiments import compiler, direct_memory, heap, method_area, stacks
from jglass.language import N_

AREAS = {
    N_("Java heap"): heap.EXPERIMENTS,
    N_("Stacks and threads"): stacks.EXPERIMENTS,
    N_("Method area and runtime constant pool"): method_area.EXPERIMENTS,
    N_("Direct memory"): direct_memory.EXPERIMENTS,
    N_("Compiled code"): compiler.EXPERIMENTS,
}

EXPERIMENTS = {experiment.name: experiment for area in AREAS.values() for experiment in area}

"""Assembles the VM from its parts."""

import faulthandler
import gc
import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from jglass.errors import JglassError

if sys.platform != "linux" or os.uname().machine != "x86_64":
    raise JglassError("the VM runs only on Linux on x86-64; the dump analyser runs anywhere")

from jglass.areas.budget import Budget
from jglass.areas.classes import Class
from jglass.areas.direct_memory import DirectMemory
from jglass.areas.eras import ERAS
from jglass.areas.handles import Handle, access
from jglass.areas.heap import Heap
from jglass.areas.log import Log, open_target
from jglass.areas.method_area import MethodArea, Sizes
from jglass.areas.objects import Objects
from jglass.areas.recent_answers import RecentAnswers
from jglass.areas.sites import Sites
from jglass.areas.stacks import Stacks
from jglass.areas.state import state
from jglass.areas.string_pool import StringPool
from jglass.areas.walker import Walker
from jglass.classfile.jimage import JImage
from jglass.codegen.arena import Arena
from jglass.codegen.linker import Linker
from jglass.codegen.memory import MIB, libc
from jglass.engine.callers import Callers
from jglass.engine.decoder import Decoder
from jglass.engine.executor import Executor
from jglass.engine.exits import Exit
from jglass.engine.interpreter import interpreter_object
from jglass.engine.jit.compiler import Compiler
from jglass.engine.quickening import Quickener
from jglass.engine.throwables import Throwables
from jglass.engine.traps import Traps
from jglass.gc import log as gc_log
from jglass.gc.collector import SerialCollector
from jglass.gc.dead_locals import DeadLocals
from jglass.gc.events import Collection, Kind, Outcome
from jglass.gc.settings import Settings
from jglass.jdk import Jdk
from jglass.loading.access import may_access_anything
from jglass.loading.boot_path import BootPath
from jglass.loading.class_log import ClassLog
from jglass.loading.dynamic import DynamicResolver
from jglass.loading.initialization import Initializer
from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders, LoadingSettings
from jglass.loading.releases import RELEASES
from jglass.loading.resolution import Resolver
from jglass.loading.unloading import unload_dead_classes
from jglass.loading.verification import Verifier
from jglass.natives.java_lang_ref.reference import PENDING_REFERENCES
from jglass.natives.registry import Natives
from jglass.options import ObjectAccess, Options, Verification
from jglass.threads.events import NANOSECONDS, Clock
from jglass.threads.lifecycle import Threads
from jglass.threads.monitors import Monitors
from jglass.threads.scheduler import Scheduler
from jglass.vm.boot import Boot
from jglass.vm.crash import report_crash
from jglass.vm.out_of_memory import OutOfMemoryActions

if TYPE_CHECKING:
    from jglass.engine.jit.backend import Backend

_CLASS_FILE_VERSION_BASE = 44


def run(options: Options, jdk: Jdk, attachments: Iterable[Callable[["Machine"], object]] = ()) -> int:
    """Runs a program to its end, and gives its exit status. A process can do this once.

    Each attachment gets the machine before it starts, to subscribe to its parts.
    """
    gc.disable()  # Booting makes many objects and no garbage.
    faulthandler.enable()  # It also gives signals a stack of their own: a Java stack may be nearly full.
    sys.setrecursionlimit(20_000)
    machine = Machine(options, jdk)
    with machine.cleanup:
        for attach in attachments:
            attach(machine)
        try:
            machine.exit_status = machine.run()
        except JglassError:
            raise
        except Exception as error:
            return report_crash(error, options, jdk, machine.natives.part(Callers))
    for finish in machine.at_exit:
        finish()
    if machine.natives.libraries:  # A JNI library counts on `exit` to flush its streams and run its handlers.
        sys.stderr.flush()
        libc.exit(machine.exit_status)
    return machine.exit_status


class Machine:
    """Only wires the parts together. A part is given the others that it needs, never the machine."""

    def __init__(self, options: Options, jdk: Jdk) -> None:
        self.options, self.jdk = options, jdk
        self.cleanup = ExitStack()
        """Unwound when Java stops running, even by a fault."""
        self.at_exit: list[Callable[[], None]] = []
        self.exit_status = 0
        """Those in `at_exit` may read it and change it."""
        self._started = time.monotonic()
        self.log = Log(options.logs)
        access.through_handles = options.object_access is ObjectAccess.HANDLE
        state.hash_seed = (0x9E3779B9 * (options.seed + 1)) & 0xFFFFFFFF or 1
        self._clock = _clock_for(options)
        self._make_areas()
        self._make_engine()
        self._connect_collector()

    def _make_areas(self) -> None:
        options, era = self.options, ERAS[self.options.era]
        self.linker = Linker(Arena(4 * MIB, executable=True))
        self.walker = Walker(self.linker)
        self.symbols = self.linker.link_shared(interpreter_object(access.through_handles))
        self.budget = Budget(options.process_memory)
        self.budget.take(options.heap.maximum)
        permanent = (options.method_area_maximum or 0) if era.interns_permanently else 0
        self.heap = Heap(options.heap, options.survivor_ratio, options.pretenure_size_threshold, permanent)
        self.stacks = Stacks(self.budget)
        self.collector = SerialCollector(
            self.heap, self.linker, self.stacks.records, Settings.of(options), lambda: self._clock.peek() / NANOSECONDS
        )
        sizes = Sizes(options.method_area_initial, options.method_area_maximum)
        self.method_area = MethodArea(self.collector, self.budget, era, sizes, self.heap.permanent)
        self.method_area.listeners.append(ClassLog(self.log))
        self.objects = Objects(self.collector)
        self.string_pool = StringPool(self.objects, self.collector, self.method_area if permanent else None)
        direct = options.max_direct_memory
        if direct is None and era.limits_unsafe_by_heap:
            direct = self.heap.max_capacity
        self.direct_memory = DirectMemory(self.budget, direct)
        self.sites = Sites()
        self.recent_answers = RecentAnswers()

    def _make_engine(self) -> None:
        options, objects, pool = self.options, self.objects, self.string_pool
        self.executor = executor = Executor(self.symbols)
        self.scheduler = Scheduler(self.stacks, self._clock)
        self.monitors = Monitors(self.scheduler)
        self.verifier = Verifier(self.jdk.version + _CLASS_FILE_VERSION_BASE, options.enable_preview)
        self.at_exit.append(self.verifier.passed.save)
        boot_path = BootPath(JImage(self.jdk.modules), options.boot_class_path, options.properties)
        settings = LoadingSettings(options.class_unloading, self._shared_classes, self.verifier.read)
        self.loaders = loaders = ClassLoaders(boot_path, self.method_area, objects, executor, settings)
        initializer = Initializer(executor, self.scheduler, pool, self._verify)
        self.java = java = Java(loaders, initializer, objects, executor)
        loaders.locking = self.monitors.holding
        self.release = RELEASES[self.jdk.version]
        resolver = Resolver(loaders, self.release)
        dynamic = DynamicResolver(java, loaders, resolver, pool)
        self.throwables = Throwables(java, objects, pool, self.heap, self.walker, options.max_java_stack_trace_depth)
        executor.throwable_for = self.throwables.make
        no_room = ERAS[options.era].no_room_for_thread
        self.threads = Threads(
            self.scheduler, self.monitors, self.stacks, java, self.throwables.make, options.stack_size, no_room
        )
        self.compiler = Compiler(options, self._connect_compiler, self._give_way)
        self.method_area.listeners.append(self.compiler)
        parts = [part for part in vars(self).values() if type(part).__module__.startswith("jglass.")]
        self.natives = Natives([*parts, self.cleanup, initializer, resolver, dynamic, Callers(self.walker)])
        self.method_area.listeners.append(self.natives)

        self.decoder = Decoder(self.symbols, self.compiler.threshold)
        quickener = Quickener(self.symbols, loaders, resolver, dynamic, self.sites)
        traps = Traps(self.decoder, quickener, resolver, initializer, objects, java, self.throwables.make)
        executor.handlers = traps.handlers() | {
            Exit.NATIVE: self.natives.call,
            Exit.POLL: self.compiler.poll_interpreted,
            Exit.COMPILED_POLL: self.compiler.poll_compiled,
            Exit.SIDE_EXIT: self.compiler.side_exit,
            Exit.MONITOR_ENTER: partial(_on_object, self.monitors.enter),
            Exit.MONITOR_EXIT: partial(_on_object, self.monitors.exit),
        }

    def _give_way(self) -> None:
        self.throwables.restock()
        self.scheduler.poll()

    def _connect_compiler(self) -> "Backend":
        from jglass.engine.jit.backend import Backend

        backend = Backend(
            self.options,
            self.linker,
            self.loaders,
            self.collector,
            self.walker,
            self.objects,
            top_frames=lambda: [thread.stack.record.frame for thread in self.scheduler.threads.values()],
            lock=self.monitors.enter,
            throwable_for=self.throwables.make,
            started=self._started,
        )
        self.at_exit.append(backend.close)
        return backend

    def _connect_collector(self) -> None:
        collector, options = self.collector, self.options
        dead_locals = DeadLocals(self.walker)
        self.method_area.listeners.append(dead_locals)

        def clear_dead_locals() -> None:
            for thread in self.scheduler.threads.values():
                dead_locals.clear(thread.stack.record.frame)

        collector.before_full.append(clear_dead_locals)
        collector.after.append(self._after_collection)
        area = self.method_area
        self.at_exit.append(gc_log.UnifiedGcLog(collector, self.log, area, self.jdk.runtime_version).at_exit)
        if options.classic_gc_log:
            details = options.classic_gc_log == "details"
            self.at_exit.append(gc_log.ClassicGcLog(collector, open_target("stdout"), area, details).at_exit)

    def _after_collection(self, collection: Collection) -> None:
        if collection.outcome is not Outcome.DONE:
            return
        self.monitors.objects_moved()
        self.string_pool.objects_moved()
        self.recent_answers.forget_all()
        if collection.kind is Kind.FULL:
            self.string_pool.sweep()
            unload_dead_classes(self.loaders.by_number, self.method_area)
            self._forget_dead_sites()
            self._log_class_holders()
        self.loaders.boot.classes["java/lang/ref/SoftReference"]["clock"] = self.collector.soft_clock
        if state.pending_references:
            self.scheduler.wake(PENDING_REFERENCES)

    def _log_class_holders(self) -> None:
        if self.log.wants("class,unload", "debug"):
            from jglass.gc.class_holders import describe_holders

            tops = [thread.stack.record.frame for thread in self.scheduler.threads.values()]
            for line in describe_holders(self.loaders.by_number.values(), self.walker, tops):
                self.log.write("class,unload", line, "debug")

    def _forget_dead_sites(self) -> None:
        if self.sites.is_crowded and self.method_area.unloaded_count:
            sampled = {site for sample in self.collector.census.history for site in sample.sites()}
            self.sites.keep_only(sampled, {klass.java_name for klass in self.method_area.classes})

    def _shared_classes(self) -> frozenset[str]:
        listing = self.jdk.home / "lib" / "classlist"
        return frozenset(listing.read_text().split()) if listing.exists() else frozenset()

    def _verify(self, klass: Class) -> None:
        mode = self.options.verification
        if mode is Verification.ALL or (mode is Verification.REMOTE and not may_access_anything(klass)):
            self.verifier.verify(self.loaders, klass)

    def run(self) -> int:
        # It comes last, because it may end the VM.
        self.throwables.observers.append(self.natives.part(OutOfMemoryActions).observe)
        self.threads.spawn(self.natives.part(Boot).run)
        return self.scheduler.run()


def _clock_for(options: Options) -> Clock:
    if not options.deterministic:
        return Clock()
    from jglass.threads.replay import Replay

    return Replay(options.seed)


def _on_object(action: Callable[[Handle], None]) -> None:
    action(Handle(state.exit_a))

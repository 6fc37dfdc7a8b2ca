"""The part of the compiler that is loaded once something is hot: the worker, the code cache and side exits."""

import pickle
import threading
import time
from collections.abc import Callable, Iterable, Sequence

from jglass.areas.classes import Class, Method, methods_by_address
from jglass.areas.handles import Handle, access
from jglass.areas.log import open_target
from jglass.areas.objects import Objects
from jglass.areas.state import state
from jglass.areas.throwing import JavaError
from jglass.areas.walker import Walker
from jglass.codegen.arena import ArenaFullError
from jglass.codegen.linker import Linker
from jglass.engine.jit.code_cache import CodeCache, Compiled
from jglass.engine.jit.messages import METHOD_ENTRY, Guess, Refusal, Request, Settings, Unit
from jglass.engine.jit.side_exits import FrameRebuilder
from jglass.engine.jit.worker import Answers, Worker
from jglass.gc.collector import SerialCollector
from jglass.gc.events import Kind
from jglass.loading.loaders import ClassLoaders
from jglass.options import Options


class Backend:
    def __init__(
        self,
        options: Options,
        linker: Linker,
        loaders: ClassLoaders,
        collector: SerialCollector,
        walker: Walker,
        objects: Objects,
        top_frames: Callable[[], Iterable[int]],
        lock: Callable[[Handle], None],
        throwable_for: Callable[[JavaError], Handle],
        started: float,
    ) -> None:
        self._options, self._started = options, started
        self._answers = Answers(loaders)
        escapes = options.do_escape_analysis
        settings = Settings(
            memory=-1,
            symbols=dict(linker.symbols),
            through_handles=access.through_handles,
            deterministic=options.deterministic,
            eliminate_allocations=escapes and options.eliminate_allocations,
            eliminate_locks=escapes and options.eliminate_locks,
        )
        self._worker = Worker(settings, self._answers, options.print_compilation)
        self._heard: tuple[int, int] = 0, 0
        """How many unloadings and wrong guesses the worker knows of."""
        self.seconds = 0.0
        """How long all the compilations have taken."""
        self._print = open_target("stdout") if options.print_compilation else None
        self.cache: CodeCache | None = None
        self.entries: dict[tuple[int, int], Compiled] = {}

        def open_cache() -> CodeCache:
            size = options.reserved_code_cache_size
            cache = CodeCache(size, linker, self._worker.stubs, walker, top_frames)
            self._rebuilder = FrameRebuilder(cache.symbols["exit_buffer"], objects, lock, throwable_for)
            collector.before_full.append(cache.before_full_collection)
            collector.after.insert(0, lambda done: cache.after_full_collection() if done.kind is Kind.FULL else None)
            if not options.deterministic:
                cache.start_ticker()
            self.entries = cache.entries
            return cache

        self._open_cache = open_cache

    def run_in_background(self, step: Callable[[], bool]) -> Callable[[], None]:
        """Repeats `step` on an OS thread for as long as it finds work. Gives the function that says there is more."""
        more = threading.Event()

        def run() -> None:
            while more.wait():
                more.clear()
                while step():
                    pass

        threading.Thread(target=run, name="compiler", daemon=True).start()
        return lambda: None if more.is_set() else more.set()

    def compile(self, request: Request, unloadings: int) -> Unit | Refusal:
        """`request` has all the wrong guesses, of which only the new ones are sent."""
        forgets = unloadings != self._heard[0]
        known = 0 if forgets or self._worker.is_fresh else self._heard[1]
        self._heard = unloadings, len(request.wrong_guesses)
        if forgets:
            self._answers.forget_loaders()
        started = time.perf_counter()
        result = self._worker.compile(
            request._replace(wrong_guesses=request.wrong_guesses[known:], classes_were_unloaded=forgets)
        )
        self.seconds += time.perf_counter() - started
        return result

    def close(self) -> None:
        self._worker.close()

    def install(self, method: Method, bci: int, outcome: Unit | Refusal) -> Compiled | Refusal:
        installed: Compiled | Refusal
        if isinstance(outcome, Refusal):
            installed = outcome
        else:
            self.cache = self.cache or self._open_cache()
            try:
                installed = self.cache.install(method, bci, outcome) or Refusal("the heap changed meanwhile", True)
            except ArenaFullError:
                installed = Refusal("the code cache is full")
        if isinstance(installed, Refusal):
            self._report(
                0, method, bci, f"{'COMPILER FAULT' if installed.is_fault else 'not compiled'}: {installed.reason}"
            )
        else:
            done = installed.unit.statistics
            self._report(
                installed.number,
                method,
                bci,
                f"{installed.linked.size} bytes of {'quick ' * installed.unit.is_quick}code "
                f"in {1000 * done.seconds:.0f} ms; inlined {done.inlined_methods}, "
                f"allocations eliminated {done.eliminated_allocations}, locks eliminated {done.eliminated_locks}, "
                f"checks hoisted {done.hoisted_checks}",
            )
        return installed

    def retire(self, compiled: Compiled) -> None:
        assert self.cache
        self.cache.retire(compiled)
        self._report(compiled.number, compiled.method, compiled.bci, "made not entrant")

    def take_side_exit(self) -> tuple[Compiled, Guess | None, int]:
        """Gives the unit, what it guessed wrong, and the answer that resumes its frames."""
        number, entry = divmod(state.exit_a, 1 << 32)
        compiled = self.cache and self.cache.unit_at(entry)
        assert compiled
        guess, plan = compiled.unit.exits[number]
        if self._print and guess and number not in compiled.reported_exits:
            compiled.reported_exits.add(number)
            where = methods_by_address.get(guess[0])
            hope = f"{_name(where)} @ {guess[1]}: {guess[2]}" if where else guess[2]
            self._report(compiled.number, compiled.method, compiled.bci, f"side exit at {hope}")
        return compiled, guess, self._rebuilder.rebuild(compiled, pickle.loads(compiled.unit.plans[plan]))

    def unloaded(self, classes: Sequence[Class]) -> None:
        if self.cache:
            self.cache.unloaded(set(classes))

    def _report(self, number: int, method: Method, bci: int, event: str) -> None:
        """A line of `-XX:+PrintCompilation`. As in HotSpot's, `%` marks on-stack replacement."""
        if self._print:
            assert method.info.code
            mark, place = (" ", "") if bci == METHOD_ENTRY else ("%", f" @ {bci}")
            uptime, size = round(1000 * (time.monotonic() - self._started)), len(method.info.code.bytecode)
            self._print(f"{uptime:7} {number or '':4} {mark}  {_name(method)}{place} ({size} bytes)   {event}\n")


def _name(method: Method) -> str:
    return f"{method.klass.java_name}::{method.name}"

"""`StackWalker`: hands a thread's frames to the library in batches."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, islice

from jglass.areas.classes import Method, methods_by_address
from jglass.areas.handles import Handle
from jglass.areas.layout import METHOD_HIDDEN
from jglass.areas.state import running
from jglass.areas.string_pool import StringPool
from jglass.areas.throwing import Throw
from jglass.engine.callers import Callers
from jglass.loading.java import Java
from jglass.natives.java_lang.throwable import ELEMENT, ThrowableNatives
from jglass.natives.java_lang_invoke.method_handle_natives import CALLER_SENSITIVE, HIDDEN_MEMBER, member_flags
from jglass.natives.registry import native

FACTORY = "java/lang/StackStreamFactory"
WALKER = f"{FACTORY}$AbstractStackWalker"
_FRAMES = "[Ljava/lang/Object;"
_CONTINUATION = "Ljdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;"
_CLASSES_ONLY, _FINDING_CALLER, _SHOW_HIDDEN, _WITH_LOCALS = 0x2, 0x4, 0x20, 0x100


@dataclass(frozen=True)
class StackWalkerNatives:
    """JDK 17 and 21 ask for a number of frames and are told where they end. JDK 25 does the opposite."""

    java: Java
    callers: Callers
    traces: ThrowableNatives
    pool: StringPool
    _walks: dict[int, Iterator[tuple[Method, int]]] = field(init=False, default_factory=dict)
    """What is left of each walk that is going on, by its anchor."""

    @native(FACTORY, "checkStackWalkModes()Z")
    def check_modes(self) -> bool:
        return True

    @native(WALKER, f"callStackWalk(JIII{_FRAMES})Ljava/lang/Object;")
    def walk(self, this: Handle, mode: int, skip: int, count: int, start: int, frames: Handle) -> Handle | None:
        if mode & _WITH_LOCALS:
            raise Throw("UnsupportedOperationException", "jglass does not support LiveStackFrame")
        remaining = islice(dropwhile(_is_of_the_walk, self._frames(running.frame, mode)), skip, None)
        anchor = running.frame
        self._walks[anchor] = remaining
        try:
            end = self.fetch(this, mode, anchor, count, start, frames)
            signature = "doStackWalk(JIIII)Ljava/lang/Object;"
            return self.java.call(this, signature, anchor, skip, end - start, start, end, declared_in=WALKER)
        finally:
            self._walks.pop(anchor, None)

    @native(WALKER, f"callStackWalk(JI{_CONTINUATION}II{_FRAMES})Ljava/lang/Object;")
    def walk_in_21(
        self,
        this: Handle,
        mode: int,
        skip: int,
        scope: Handle | None,
        continuation: Handle | None,
        count: int,
        start: int,
        frames: Handle,
    ) -> Handle | None:
        return self.walk(this, mode, skip, count, start, frames)

    @native(WALKER, f"callStackWalk(II{_CONTINUATION}II{_FRAMES})Ljava/lang/Object;")
    def walk_in_25(
        self,
        this: Handle,
        mode: int,
        skip: int,
        scope: Handle | None,
        continuation: Handle | None,
        end: int,
        start: int,
        frames: Handle,
    ) -> Handle | None:
        return self.walk(this, mode, skip, end - start, start, frames)

    @native(WALKER, f"fetchStackFrames(JJII{_FRAMES})I")
    def fetch(self, this: Handle, mode: int, anchor: int, count: int, start: int, frames: Handle) -> int:
        if anchor not in self._walks:
            raise Throw("InternalError", "doStackWalk: corrupted buffers")
        for method, bci in islice(self._walks[anchor], count):
            if frames[start] is None or frames.klass.name == "[Ljava/lang/Class;":
                frames[start] = method.klass.mirror
            else:
                self._describe(frames[start], method, bci)
            start += 1
        return start

    @native(WALKER, f"fetchStackFrames(IJIII{_FRAMES})I")
    def fetch_in_25(self, this: Handle, mode: int, anchor: int, last: int, end: int, start: int, frames: Handle) -> int:
        return self.fetch(this, mode, anchor, end - start, start, frames) - start

    def _frames(self, top_frame: int, mode: int) -> Iterator[tuple[Method, int]]:
        """Reads more of the stack only as it is asked for: loggers want just the first few frames."""
        seen, limit = 0, 16
        while frames := self.callers.frames(top_frame, limit, skip_hidden=not mode & _SHOW_HIDDEN)[seen:]:
            if mode & _FINDING_CALLER and not seen:
                _check_not_caller_sensitive(next(method for method, _ in frames if not _is_of_the_walk((method, 0))))
            yield from frames
            seen, limit = limit, 4 * limit

    def _describe(self, info: Handle, method: Method, bci: int) -> None:
        fields = info.klass.instance_fields
        if "memberName" in fields:
            member = info["memberName"]
            member["clazz"], member["flags"], member["<target>"] = (
                method.klass.mirror,
                member_flags(method),
                method.address,
            )
        else:
            hidden = HIDDEN_MEMBER if method.record.flags & METHOD_HIDDEN else 0
            info["flags"] |= member_flags(method) & 0xFFFFFF | hidden
            holder: Handle = method.klass.mirror
            if "bci" in fields:
                holder = self.java.allocate("java/lang/invoke/ResolvedMethodName")
                holder["vmholder"], holder["<target>"] = method.klass.mirror, method.address
            info["classOrMemberName"] = holder
        if "bci" in fields:
            info["bci"] = max(bci, 0)

    @native("java/lang/StackFrameInfo", "expandStackFrameInfo()V")
    def expand(self, this: Handle) -> None:
        method = _method_of(this)
        this["name"] = self.pool.literal(method.name)
        this["type"] = this["type"] or self.pool.literal(method.descriptor)

    @native(ELEMENT, f"initStackTraceElement(L{ELEMENT};Ljava/lang/StackFrameInfo;)V")
    def describe_element(self, element: Handle, info: Handle) -> None:
        self.traces.describe(element, _method_of(info), info["bci"])


def _method_of(info: Handle) -> Method:
    holder = info["memberName" if "memberName" in info.klass.instance_fields else "classOrMemberName"]
    return methods_by_address[holder["<target>"]]


def _is_of_the_walk(frame: tuple[Method, int]) -> bool:
    return frame[0].klass.name.startswith((FACTORY, "java/lang/StackWalker"))


def _check_not_caller_sensitive(method: Method) -> None:
    if member_flags(method) & CALLER_SENSITIVE:
        raise Throw(
            "UnsupportedOperationException",
            f"StackWalker::getCallerClass called from @CallerSensitive '{method.klass.java_name}.{method.name}' method",
        )

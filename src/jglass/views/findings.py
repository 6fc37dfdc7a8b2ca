"""What each rule of the diagnosis says, and what to do when it decides the verdict."""

from jglass.diagnosis.results import Finding
from jglass.language import N_, _
from jglass.views.document import size

_MORE_ROOM = N_("Raise {option}, or do less at a time. `jglass fit` finds how much is enough.")
_LET_GO = N_("Remove each entry when its work is done, or bound the holder. More memory only delays the failure.")
_END_THREADS = N_("Share one bounded pool, and shut down each executor, timer or thread that is no longer needed.")
_FEWER_THREADS = N_("Bound the number of threads, lower -Xss, or raise --process-memory.")

RULES: dict[str, tuple[str, str | None]] = {
    "one-request": (
        N_("One request asked for {request_bytes}, where the limit is {limit_bytes}. Nothing piled up."),
        N_("Check where that size comes from. If it is right, work in pieces or raise {option}."),
    ),
    "no-growth": (
        N_("{live_bytes} is live and has stopped growing. It leaves no room for {request_bytes}."),
        _MORE_ROOM,
    ),
    "grew": (
        N_("Over {collections} collections, live bytes from {line} rose from {first_bytes} to {last_bytes}."),
        None,
    ),
    "steady": (N_("Use rose steadily from {first_bytes} to {last_bytes}, and had not levelled off at the end."), None),
    "steady-threads": (N_("Threads rose steadily from {first_count} to {last_count}."), None),
    "few-objects": (N_("It holds a few large things. Nothing piled up."), _MORE_ROOM),
    "emptied-before": (N_("Earlier it held {peak_bytes} and let go of it: this round of work is larger."), _MORE_ROOM),
    "call-in-progress": (
        N_("It belongs to a call of {method} that has not finished, and goes when that does."),
        _MORE_ROOM,
    ),
    "needed-later": (N_("{method} is still collecting it, and uses it afterwards."), _MORE_ROOM),
    "one-load": (N_("One unfinished call of {method} put all of it there."), _MORE_ROOM),
    "read-later": (N_("{method} is still filling it, and {line} reads it afterwards."), _MORE_ROOM),
    "cleared-later": (N_("{method} empties it when this round of work is done."), _MORE_ROOM),
    "too-few-removed": (
        N_("The program has code that removes entries, and yet it keeps growing."),
        N_("Check that the removal runs on every path, and that it finds its entry."),
    ),
    "serving-loop": (N_("It grows in a loop of {method} that waits for each piece of work."), _LET_GO),
    "long-call": (
        N_("One long call of {method} is filling it, and the run does not show whether that is meant to end."),
        N_("If the call needs all of it, raise {option}. If the call serves requests, bound the holder."),
    ),
    "outlives": (N_("It was still growing, and it outlives the calls that fill it."), _LET_GO),
    "endless-loop": (N_("It grows in a loop of {method} that has no end of its own."), _LET_GO),
    "never-used": (
        N_("{method} keeps it for the whole loop, and has no use for it afterwards."),
        _LET_GO,
    ),
    "backlog": (
        N_("It is a queue that is filled faster than it is emptied."),
        N_("Give the queue a capacity, so that producers wait, or speed up its consumer."),
    ),
    "global-references": (
        N_("Native code has made JNI global references, and each keeps its object until it is deleted."),
        N_("Call DeleteGlobalRef for each NewGlobalRef, or close the Java object that does so."),
    ),
    "thread-local": (
        N_("A thread keeps its thread-local values for as long as it lives, whatever task put them there."),
        N_("Call remove() on the thread-local in a finally block when each task ends."),
    ),
    "finalizers": (
        N_("{size_bytes} is unreachable, but waits for the one thread that runs finalize methods."),
        N_("Replace finalize with close() and try-with-resources, or make it quick."),
    ),
    "idle-threads": (N_("{count} threads wait in {place}, each for work of its own that nobody sends."), _END_THREADS),
    "endless-threads": (N_("{count} threads are in a loop with no end of its own, at {place}."), _END_THREADS),
    "stuck-threads": (
        N_("{count} threads wait at {place}, with no time limit in sight."),
        N_("Give the wait a time limit, or see that what they wait for always happens."),
    ),
    "one-pool": (N_("{count} idle threads belong to one pool."), _FEWER_THREADS),
    "busy-threads": (N_("{count} threads are in the middle of work that can end, at {place}."), _FEWER_THREADS),
    "not-daemons": (N_("{count} of them are not daemons, so the VM runs until they end or it is stopped."), None),
    "never-freed": (
        N_("{count} blocks from Unsafe.allocateMemory were never freed. No collection frees those."),
        N_("Call freeMemory for each block, in a finally block."),
    ),
    "uncollected-buffers": (
        N_("The buffers are unreachable, but no collection has freed them."),
        N_("Reuse the buffers, or leave out -XX:+DisableExplicitGC."),
    ),
    "ordinary-classes": (
        N_("{count} classes are loaded, and the latest are not copies or a generated series."),
        _MORE_ROOM,
    ),
    "defined": (N_("{classes} classes such as {name} are kept, in {loaders} class loaders."), None),
    "interned": (N_("Interned strings take {size_bytes} of the permanent generation."), None),
    "permanent-loader": (
        N_("The classes are defined in a loader that lasts as long as the VM, so they are never unloaded."),
        N_("Generate each class once and cache it, or define it in a loader that can be dropped."),
    ),
    "pinned-by-instance": (N_("They cannot be unloaded, because an instance of {name} is reachable."), None),
    "pinned-by-class": (N_("They cannot be unloaded, because the Class object of {name} is reachable."), None),
    "pinned-by-loader": (N_("They cannot be unloaded, because their loader, a {name}, is reachable."), None),
    "depth": (N_("The stack has {depth} frames of {frame_bytes} on average."), None),
    "same-arguments": (
        N_("{method} is called again and again with the same arguments."),
        N_("Break the cycle. Unless other state ends it, no -Xss is enough."),
    ),
    "recursion": (
        N_("{method} recurses deeper than the stack allows."),
        N_("Check its base case. If the depth is right, use a loop or raise -Xss."),
    ),
    "no-recursion": (N_("No cycle repeats: the stack is too small for these calls."), _MORE_ROOM),
    "injected": (N_("--fail-allocation threw this error. Memory had not run out."), None),
    "not-examined": (N_("The memory could not be examined: {reason}"), None),
}


def evidence(finding: Finding) -> str:
    facts = {
        name: value if isinstance(value, str) else size(value) if name.endswith("_bytes") else f"{value:,}"
        for name, value in finding.facts.items()
    }
    return _(RULES[finding.rule][0]).format(**facts)


def advice(finding: Finding, option: str) -> str:
    """`option` sets the limit that was reached. It is empty for the longest array, which no option changes."""
    if not option:
        return _("Check where that size comes from. No array can be that long.")
    text = RULES[finding.rule][1]
    return _(text).format(option=option) if text else ""

"""The compiler's process. It reads requests and answers from its input, and ends when the VM closes that."""

import gc
import pickle
import sys
import traceback
from typing import Any

from jglass.engine.bytecodes import Instruction, instruction_set
from jglass.engine.jit.messages import Refusal, Request, Settings, Unit
from jglass.engine.jit.optimizer.graph import RefusedError
from jglass.engine.jit.optimizer.pipeline import compile_unit
from jglass.engine.jit.optimizer.remote import RemoteVm, StaleError
from jglass.engine.jit.stubs import stubs_object


def _exchange(message: Any) -> Any:
    try:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return pickle.load(sys.stdin.buffer)
    except (EOFError, BrokenPipeError):
        sys.exit()


def serve() -> None:
    settings: Settings = pickle.load(sys.stdin.buffer)
    known = instruction_set()
    instructions: dict[int, Instruction | str] = {at: known.get(name, name) for name, at in settings.symbols.items()}
    vm = RemoteVm(settings.memory, _exchange)
    request: Request = _exchange(stubs_object(settings.through_handles))
    while True:
        if request.classes_were_unloaded:
            vm = RemoteVm(settings.memory, _exchange)
        vm.wrong_guesses.update(request.wrong_guesses)
        outcome: Unit | Refusal
        try:
            outcome = compile_unit(vm, instructions, settings, request)
        except RefusedError as error:
            outcome = Refusal(str(error))
        except RecursionError:
            outcome = Refusal("it is nested too deeply")
        except StaleError:
            outcome = Refusal("the heap changed meanwhile", try_again=True)
        except Exception:
            outcome = Refusal(traceback.format_exc(), is_fault=True)
        request = _exchange(outcome)


sys.setrecursionlimit(5000)
gc.freeze()
gc.set_threshold(200_000)  # A graph is garbage only once its unit is done.
serve()

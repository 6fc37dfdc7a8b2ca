"""The VM's state record and the running thread's. A process holds one VM, so importing this maps them."""

from jglass.areas import layout
from jglass.codegen import memory
from jglass.errors import JglassError

if not memory.reserve(memory.PAGE, at=layout.STATE_ADDRESS):
    raise JglassError(f"cannot map the VM's state at {layout.STATE_ADDRESS:#x}; is vm.mmap_min_addr above that?")

state = layout.StateRecord.from_address(layout.STATE_ADDRESS)
state.poll_margin = layout.STACK_MARGIN
running = layout.ThreadRecord.from_address(layout.THREAD_ADDRESS)

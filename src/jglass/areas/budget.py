"""The process's one memory budget, from which the maximum heap, the method area, stacks and native memory come."""

CLASS_RESERVE = 1 << 20
"""What stacks and native memory leave, so that the classes that report their failure can still be loaded."""


class Budget:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.used = 0

    @property
    def free(self) -> int:
        return self.limit - self.used

    def take(self, size: int, leaving: int = 0) -> bool:
        if size + leaving > self.free:
            return False
        self.used += size
        return True

    def give_back(self, size: int) -> None:
        self.used -= size

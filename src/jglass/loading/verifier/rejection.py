"""Why a method does not verify."""


class Rejection(Exception):
    """A broken rule. Whoever knows the method and the instruction turns it into a VerifyError."""

    def __init__(self, problem: str, reason: str = "") -> None:
        super().__init__(f"{problem}: {reason}" if reason else problem)
        self.problem = problem
        self.reason = reason


class Budget:
    """Bounds the time and memory that one class may take: frames times slots can reach billions in a small file."""

    SLOTS = 1 << 26
    PER_CALL = 16
    """What a step costs, in slots, however small its frame."""

    def __init__(self) -> None:
        self._left = self.SLOTS

    def spend(self, slots: int) -> None:
        self._left -= slots
        if self._left < 0:
            raise Rejection("Class is too complex to verify", f"It takes more than {self.SLOTS:,} slot operations")

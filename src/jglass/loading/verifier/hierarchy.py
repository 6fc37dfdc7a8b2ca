"""What the verifier asks of the class loader."""

from typing import Protocol


class Hierarchy(Protocol):
    """Classes as the defining loader of the class being verified sees them.

    Names are internal and never those of arrays. A question may load the class, but must not link or initialise it;
    a failure to load passes through `verify` untouched. The verifier asks only where HotSpot would load the class too.
    The class being verified, which may be hidden, comes up only as an `ancestor`.
    """

    def superclass_names(self, name: str) -> list[str]:
        """From the direct superclass up to java/lang/Object."""

    def is_interface(self, name: str) -> bool: ...

    def is_subclass(self, name: str, ancestor: str) -> bool:
        """Whether the class that `ancestor` names is the one that `name` names, or among its superclasses.

        The classes are compared, not their names: a superclass may be another loader's class of the same name.
        """

    def is_protected_elsewhere(self, class_name: str, name: str, descriptor: str) -> bool:
        """Whether looking this field or method up from `class_name` finds a protected member, declared in a run-time
        package other than that of the class being verified. A method's descriptor starts with "(".
        """

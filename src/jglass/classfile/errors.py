"""What is wrong with a class file, in the form of the Java error that the loader must throw."""

CLASS_FORMAT_ERROR = "java/lang/ClassFormatError"
UNSUPPORTED_CLASS_VERSION_ERROR = "java/lang/UnsupportedClassVersionError"
NO_CLASS_DEF_FOUND_ERROR = "java/lang/NoClassDefFoundError"
VERIFY_ERROR = "java/lang/VerifyError"


class ClassFileError(Exception):
    def __init__(self, java_class: str, message: str) -> None:
        super().__init__(java_class, message)
        self.java_class = java_class
        self.message = message

    def __str__(self) -> str:
        return f"{self.java_class.replace('/', '.')}: {self.message}"

    def within(self, class_name: str) -> "ClassFileError":
        """The same error, naming its class as HotSpot does."""
        return ClassFileError(self.java_class, f"{self.message} in class file {class_name}")


def format_error(message: str) -> ClassFileError:
    return ClassFileError(CLASS_FORMAT_ERROR, message)

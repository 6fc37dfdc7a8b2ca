"""`Throwable`, `StackTraceElement` and `NullPointerException`."""

from dataclasses import dataclass

from jglass.areas.classes import Method
from jglass.areas.handles import Handle
from jglass.areas.recent_answers import Question, RecentAnswers
from jglass.areas.string_pool import StringPool
from jglass.engine.throwables import Throwables, frames_of
from jglass.loading.java import Java
from jglass.natives.registry import Natives, native
from jglass.options import Options

ELEMENT = "java/lang/StackTraceElement"


@dataclass(frozen=True)
class ThrowableNatives:
    throwables: Throwables
    java: Java
    pool: StringPool
    options: Options
    natives: Natives
    answers: RecentAnswers

    @native("java/lang/Throwable", "fillInStackTrace(I)Ljava/lang/Throwable;")
    def fill_in_stack_trace(self, this: Handle) -> Handle:
        if this.klass.name == "java/lang/OutOfMemoryError":
            from jglass.natives.jdk_internal_misc.unsafe_memory import UnsafeMemoryNatives

            self.natives.part(UnsafeMemoryNatives).replace_refusal()
        self.throwables.fill_in(this)
        return this

    @native(ELEMENT, "initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V")
    def describe_throwable(self, elements: Handle, throwable: Handle) -> None:
        self.describe_backtrace(elements, throwable["backtrace"], throwable["depth"])

    @native(ELEMENT, "initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V")
    def describe_backtrace(self, elements: Handle, backtrace: Handle | None, depth: int) -> None:
        for index, (method, bci) in enumerate(frames_of(backtrace, depth)):
            self.describe(elements[index], method, bci)

    def describe(self, element: Handle, method: Method, bci: int) -> Handle:
        """Copies a finished element, since the same few frames come up again and again."""
        example = self.answers.recall(Question.TRACE_ELEMENT, method.address, bci)
        if example is None:
            example = self._example(method, bci)
            self.answers.remember(Question.TRACE_ELEMENT, method.address, bci, example)
        element.copy_fields_from(example)
        return element

    def _example(self, method: Method, bci: int) -> Handle:
        klass, module, loader = method.klass, method.klass.module, method.klass.loader.object
        element = self.java.allocate(ELEMENT)
        texts = {
            "declaringClass": klass.java_name,
            "methodName": method.name,
            "fileName": klass.file.source_file,
            "moduleName": module.name,
            "moduleVersion": module.version,
        }
        for name, text in texts.items():
            element[name] = None if text is None else self.pool.literal(text)
        element["declaringClassObject"], element["lineNumber"] = klass.mirror, method.line_of(bci)
        element["classLoaderName"] = loader and loader["name"]
        return element

    def elements(self, frames: list[tuple[Method, int]]) -> list[Handle]:
        return [self.describe(self.java.allocate(ELEMENT), method, bci) for method, bci in frames]

    @native("java/lang/NullPointerException", "getExtendedNPEMessage()Ljava/lang/String;")
    def null_message(self, this: Handle) -> str | None:
        from jglass.classfile.null_messages import null_message

        frames = frames_of(this["backtrace"], 1) if self.options.show_code_details_in_exception_messages else None
        return null_message(frames[0][0].klass.file, frames[0][0].info, frames[0][1]) if frames else None

"""The names in JNI's function table, in the order of `jni.h`."""

PRIMITIVE_TYPES = {
    "Boolean": "Z",
    "Byte": "B",
    "Char": "C",
    "Short": "S",
    "Int": "I",
    "Long": "J",
    "Float": "F",
    "Double": "D",
}
FIELD_TYPES = {"Object": "L", **PRIMITIVE_TYPES}
RESULT_TYPES = {**FIELD_TYPES, "Void": "V"}

_LAYOUT = """
    reserved0 reserved1 reserved2 reserved3 GetVersion DefineClass FindClass FromReflectedMethod FromReflectedField
    ToReflectedMethod GetSuperclass IsAssignableFrom ToReflectedField Throw ThrowNew ExceptionOccurred
    ExceptionDescribe ExceptionClear FatalError PushLocalFrame PopLocalFrame NewGlobalRef DeleteGlobalRef
    DeleteLocalRef IsSameObject NewLocalRef EnsureLocalCapacity AllocObject NewObject NewObjectV NewObjectA
    GetObjectClass IsInstanceOf GetMethodID Call*Method CallNonvirtual*Method GetFieldID Get*Field Set*Field
    GetStaticMethodID CallStatic*Method GetStaticFieldID GetStatic*Field SetStatic*Field NewString GetStringLength
    GetStringChars ReleaseStringChars NewStringUTF GetStringUTFLength GetStringUTFChars ReleaseStringUTFChars
    GetArrayLength NewObjectArray GetObjectArrayElement SetObjectArrayElement New*Array Get*ArrayElements
    Release*ArrayElements Get*ArrayRegion Set*ArrayRegion RegisterNatives UnregisterNatives MonitorEnter MonitorExit
    GetJavaVM GetStringRegion GetStringUTFRegion GetPrimitiveArrayCritical ReleasePrimitiveArrayCritical
    GetStringCritical ReleaseStringCritical NewWeakGlobalRef DeleteWeakGlobalRef ExceptionCheck NewDirectByteBuffer
    GetDirectBufferAddress GetDirectBufferCapacity GetObjectRefType GetModule IsVirtualThread GetStringUTFLengthAsLong
"""


def _expand(pattern: str) -> list[str]:
    """A star stands for each type in turn."""
    if "*" not in pattern:
        return [pattern]
    if pattern.endswith("Method"):
        return [pattern.replace("*", name) + form for name in RESULT_TYPES for form in ("", "V", "A")]
    return [pattern.replace("*", name) for name in (FIELD_TYPES if pattern.endswith("Field") else PRIMITIVE_TYPES)]


FUNCTIONS = [name for pattern in _LAYOUT.split() for name in _expand(pattern)]
GIVE_OBJECTS = (
    *("DefineClass", "GetSuperclass", "GetModule", "ToReflectedMethod", "ToReflectedField"),
    *("NewObjectArray",),
)
"""Of the functions that are all Python, those whose answer is to become a local reference."""
ENTERED_REQUESTS = ("next_forwarded", "blocked", "crashed")
"""These are made from the native method stack, like a JNI function."""
REQUESTS = [*FUNCTIONS, *ENTERED_REQUESTS, "make_stack", "spill", "release_spilled", "refuse_region", "refuse_store"]
"""All that staged code may ask of Python."""
INVOCATIONS = [
    *("reserved0", "reserved1", "reserved2"),
    *("DestroyJavaVM", "AttachCurrentThread", "DetachCurrentThread", "GetEnv", "AttachCurrentThreadAsDaemon"),
]

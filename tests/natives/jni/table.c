#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define J(name, ...) (*env)->name(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Table_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define BEGIN char text[4000], *end = text
#define SAY(...) (end += sprintf(end, __VA_ARGS__))
#define END return J(NewStringUTF, text)
#define EACH_TYPE(X) X(Boolean, Z, z, 1) X(Byte, B, b, -7) X(Char, C, c, 65000) X(Short, S, s, -300) X(Int, I, i, -70000) \
    X(Long, J, j, -5000000000LL) X(Float, F, f, 1.5f) X(Double, D, d, -2.25)

static jclass base;
static jobject strong, weak;
static jint one(JNIEnv *env, jclass self) { return 1; }
static jint two(JNIEnv *env, jclass self) { return 2; }

static void run(JNIEnv *env, jobject runnable) {
    J(CallVoidMethod, runnable, J(GetMethodID, J(FindClass, "java/lang/Runnable"), "run", "()V"));
}

static jint bind(JNIEnv *env, jclass klass, char *name, char *descriptor, void *function) {
    JNINativeMethod method = {name, descriptor, function};
    return J(RegisterNatives, klass, &method, 1);
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env, *other;
    if ((*vm)->GetEnv(vm, (void **) &other, 0x7fff0000) != JNI_EVERSION) return -1;
    if ((*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6) != JNI_OK) return -1;
    base = J(NewGlobalRef, J(FindClass, "Table$Base"));
    bind(env, J(FindClass, "Table"), "registered", "()I", one);
    return JNI_VERSION_1_8;
}

NATIVE(void, rebind, jint how) { how ? J(UnregisterNatives, self) : bind(env, self, "registered", "()I", two); }

NATIVE(jstring, many, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d, jobject l, jdouble d2,
       jdouble d3, jfloat f4, jdouble d5, jdouble d6, jdouble d7, jfloat f8, jdouble d9, jlong j2, jobject none, jint last) {
    jmethodID gather = J(GetStaticMethodID, self, "gather", "(ZBCSIJFDLjava/lang/Object;DDFDDDFDJLjava/lang/Object;I)Ljava/lang/String;");
    return J(CallStaticObjectMethod, self, gather, z, b, c, s, i, j, f, d, l, d2, d3, f4, d5, d6, d7, f8, d9, j2, none, last);
}

/* These leave other bits above the result, as C may. */
NATIVE(jint, narrow__Z, jboolean v) { return 0x7700 + 2 * v; }
NATIVE(jint, narrow__B, jbyte v) { return 0x7700 + 2 * v; }
NATIVE(jint, narrow__C, jchar v) { return 0x770001 + v; }
NATIVE(jint, narrow__S, jshort v) { return 0x770000 + 2 * v; }
NATIVE(jfloat, narrow__F, jfloat v) { return -v; }
NATIVE(jlong, narrow___3JLjava_lang_String_2, jlongArray v, jstring s) { return -(jlong) J(GetArrayLength, v) << 32 | J(GetStringLength, s); }
NATIVE(jdouble, under_1score_00024_000e9) { return J(GetVersion); }

NATIVE(jobject, locked, jobject inside) {
    run(env, inside);
    return self;
}

static jint through_list(JNIEnv *env, jobject target, jmethodID method, ...) {
    va_list arguments;
    va_start(arguments, method);
    jint result = J(CallIntMethodV, target, method, arguments) + J(CallNonvirtualIntMethodV, target, base, method, arguments);
    va_end(arguments);
    return result;
}

NATIVE(jstring, calls, jobject target) {
    BEGIN;
#define CALL(Type, L, member, value) { \
    jmethodID method = (*env)->GetMethodID(env, base, #L, "(" #L ")" #L), fixed = (*env)->GetStaticMethodID(env, base, "s" #L, "(" #L ")" #L); \
    jvalue argument = {.j = 0x1111111111111100}; \
    argument.member = value; \
    SAY("%.2f %.2f %.2f %.2f %.2f %.2f; ", \
        (double) (*env)->Call##Type##Method(env, target, method, argument.member), (double) (*env)->Call##Type##MethodA(env, target, method, &argument), \
        (double) (*env)->CallNonvirtual##Type##Method(env, target, base, method, argument.member), \
        (double) (*env)->CallNonvirtual##Type##MethodA(env, target, base, method, &argument), \
        (double) (*env)->CallStatic##Type##Method(env, base, fixed, argument.member), (double) (*env)->CallStatic##Type##MethodA(env, base, fixed, &argument)); }
    EACH_TYPE(CALL)
    jstring name = J(CallObjectMethod, target, J(GetMethodID, J(FindClass, "Table$Named"), "name", "()Ljava/lang/String;"));
    SAY("%d %s", through_list(env, target, J(GetMethodID, base, "I", "(I)I"), 5), J(GetStringUTFChars, name, NULL));
    END;
}

NATIVE(void, fields, jobject target) {
#define ADD(Type, L, member, value) { \
    jfieldID own = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, target), #member, #L), shared = (*env)->GetStaticFieldID(env, base, "s" #member, #L); \
    (*env)->Set##Type##Field(env, target, own, (*env)->Get##Type##Field(env, target, own) + value); \
    (*env)->SetStatic##Type##Field(env, base, shared, (*env)->GetStatic##Type##Field(env, base, shared) + value); }
    EACH_TYPE(ADD)
    jfieldID own = J(GetFieldID, base, "l", "Ljava/lang/Object;"), shared = J(GetStaticFieldID, base, "sl", "Ljava/lang/Object;");
    J(SetObjectField, target, own, J(GetStaticObjectField, base, shared));
    J(SetStaticObjectField, base, shared, J(GetObjectField, target, own) ? NULL : J(NewStringUTF, "set"));
}

NATIVE(jobjectArray, objects) {
    jmethodID make = J(GetMethodID, base, "<init>", "(ILjava/lang/String;)V");
    jvalue arguments[] = {{.i = 2}, {.l = NULL}};
    jclass object = J(FindClass, "java/lang/Object"), named = J(FindClass, "Table$Named");
    jobject bare = J(AllocObject, base), later = J(AllocObject, J(FindClass, "Table$Derived"));
    J(CallNonvirtualVoidMethod, later, base, make, 3, NULL);
    BEGIN;
    SAY("%d%d%d%d%d", J(IsAssignableFrom, base, named), J(IsAssignableFrom, named, base), J(IsInstanceOf, bare, named),
        J(IsInstanceOf, NULL, base), J(IsInstanceOf, object, base));
    jobject all[] = {J(NewObject, base, make, 1, J(NewStringUTF, "made")), J(NewObjectA, base, make, arguments), bare, later,
        J(GetSuperclass, base), J(GetSuperclass, object), J(GetSuperclass, named), J(FindClass, "[[LTable;"), J(GetModule, object),
        J(NewStringUTF, text), J(NewObjectArray, 2, object, named),
#define NEW(Type, L, member, value) (*env)->New##Type##Array(env, #L[0] == 'C' ? 0 : 1),
        EACH_TYPE(NEW)};
    jobjectArray result = J(NewObjectArray, sizeof all / sizeof *all, object, NULL);
    for (int i = 0; i < sizeof all / sizeof *all; i++) J(SetObjectArrayElement, result, i, all[i]);
    J(SetObjectArrayElement, result, 5, J(GetObjectArrayElement, result, 4));
    return result;
}

NATIVE(jstring, strings, jstring given) {
    BEGIN;
    jboolean is_copy = 0;
    const char *utf = J(GetStringUTFChars, given, &is_copy);
    SAY("%d %d %d:", J(GetStringLength, given), J(GetStringUTFLength, given), is_copy);
    for (const char *at = utf; *at; at++) SAY(" %02x", *at & 0xff);
    J(ReleaseStringUTFChars, given, utf);
    END;
}

NATIVE(jobjectArray, copies, jstring given) {
    jsize length = J(GetStringLength, given), skipped = length > 0;
    jchar part[20], held[20];
    char bytes[60] = "";
    const jchar *critical = J(GetStringCritical, given, NULL);
    memcpy(held, critical, 2 * length);
    J(ReleaseStringCritical, given, critical);
    const jchar *units = J(GetStringChars, given, NULL);
    J(GetStringRegion, given, skipped, length - skipped, part);
    J(GetStringUTFRegion, given, skipped, length - skipped, bytes);
    jobject all[] = {J(NewString, units, length), J(NewString, held, length), J(NewString, part, length - skipped), J(NewStringUTF, bytes)};
    J(ReleaseStringChars, given, units);
    jobjectArray result = J(NewObjectArray, 4, J(GetObjectClass, given), NULL);
    for (int i = 0; i < 4; i++) J(SetObjectArrayElement, result, i, all[i]);
    return result;
}

NATIVE(jstring, arrays, jintArray ints, jdoubleArray doubles, jbyteArray bytes) {
    BEGIN;
    jint part[2], *all = J(GetIntArrayElements, ints, NULL);
    all[0] = 10;
    J(ReleaseIntArrayElements, ints, all, JNI_COMMIT);
    all[1] = 20;
    J(ReleaseIntArrayElements, ints, all, JNI_ABORT);
    J(GetIntArrayRegion, ints, 0, 2, part);
    J(SetIntArrayRegion, ints, 3, 2, part);
    J(GetIntArrayRegion, ints, 5, 0, NULL);
    jdouble *reals = J(GetDoubleArrayElements, doubles, NULL);
    reals[1] += reals[0];
    J(ReleaseDoubleArrayElements, doubles, reals, 0);
    J(SetByteArrayRegion, bytes, 1, 2, (jbyte *) "\xff\x7f");
    SAY("%d %d", part[0], part[1]);
    END;
}

NATIVE(void, fail, jint how) {
    jint buffer[8];
    jclass error = J(FindClass, "java/lang/IllegalStateException");
    jobjectArray texts = J(NewObjectArray, 2, J(FindClass, "java/lang/String"), NULL);
    switch (how) {
    case 0: J(ThrowNew, error, "caf\xc3\xa9"); J(DeleteLocalRef, error); break;
    case 1: J(ThrowNew, error, NULL); break;
    case 2: J(Throw, J(NewObject, error, J(GetMethodID, error, "<init>", "()V"))); break;
    case 3: J(FindClass, "no/Such"); break;
    case 4: J(FindClass, "java.lang.String"); break;
    case 5: J(GetMethodID, base, "absent", "()V"); break;
    case 6: J(GetStaticMethodID, base, "I", "(I)I"); break;
    case 7: J(GetFieldID, base, "si", "I"); break;
    case 8: J(GetStaticFieldID, base, "i", "I"); break;
    case 9: J(GetIntArrayRegion, J(NewIntArray, 5), 2, 4, buffer); break;
    case 10: J(SetIntArrayRegion, J(NewIntArray, 5), 2, -1, buffer); break;
    case 11: J(GetObjectArrayElement, texts, 2); break;
    case 12: J(SetObjectArrayElement, texts, 1, base); break;
    case 13: J(NewByteArray, -1); break;
    case 14: J(NewLongArray, 100000000); break;
    case 15: J(AllocObject, J(FindClass, "java/lang/Number")); break;
    case 16: J(MonitorExit, texts); break;
    case 17: J(GetStringRegion, J(NewStringUTF, "ab"), 1, 2, (jchar *) buffer); break;
    case 18: bind(env, self, "absent", "(I)V", one); break;
    case 19: bind(env, self, "up", "(I)I", one); break;
    case 20: J(CallIntMethod, NULL, J(GetMethodID, base, "I", "(I)I"), 1); break;
    }
}

NATIVE(jthrowable, rescue, jobject failing) {
    run(env, failing);
    jthrowable caught = J(ExceptionCheck) ? J(ExceptionOccurred) : NULL;
    J(ExceptionClear);
    return J(ExceptionOccurred) ? NULL : caught;
}

NATIVE(jstring, references, jobject value, jobject collect) {
    BEGIN;
    jobject local = J(NewLocalRef, value), global = J(NewGlobalRef, value), faint = J(NewWeakGlobalRef, value);
    SAY("%d%d%d%d ", J(GetObjectRefType, value), J(GetObjectRefType, local), J(GetObjectRefType, global), J(GetObjectRefType, faint));
    SAY("%d ", J(EnsureLocalCapacity, 100));
    SAY("%d ", J(PushLocalFrame, 4));
    J(DeleteLocalRef, value);
    jobject inner = J(NewStringUTF, "inner");
    run(env, collect);
    inner = J(PopLocalFrame, inner);
    for (int i = 0; i < 300000; i++) { /* Each is deleted only after the next is made. */
        jobject next = J(NewLocalRef, local);
        J(DeleteLocalRef, local);
        local = next;
    }
    jint entered = J(MonitorEnter, local);
    SAY("%d%d%d %d%d %s", J(IsSameObject, local, global), J(IsSameObject, faint, local), J(IsSameObject, inner, NULL),
        entered, J(MonitorExit, global), J(GetStringUTFChars, inner, NULL));
    J(DeleteGlobalRef, global);
    J(DeleteWeakGlobalRef, faint);
    END;
}

NATIVE(jint, hoard, jint count, jobject collect) {
    jobject *all = malloc(count * sizeof *all);
    for (int round = 0; round < 20; round++) { /* Together they would not fit in the heap. */
        J(PushLocalFrame, 16);
        for (int i = 0; i < 5000; i++) J(NewByteArray, 500);
        J(PopLocalFrame, NULL);
    }
    for (int i = 0; i < count; i++) all[i] = J(NewByteArray, i % 7);
    run(env, collect);
    jint total = 0;
    for (int i = 0; i < count; i++) total += J(GetArrayLength, all[i]);
    free(all);
    return total;
}

NATIVE(void, keep, jobject first, jobject second) {
    J(DeleteGlobalRef, strong);
    J(DeleteWeakGlobalRef, weak);
    strong = J(NewGlobalRef, first);
    weak = J(NewWeakGlobalRef, second);
}

NATIVE(jobject, kept, jboolean is_strong) { return is_strong ? strong : weak; }

/* The specification forbids the call in between, but libraries make such calls, and HotSpot copes. */
NATIVE(jlong, critical, jintArray values, jobject churn) {
    jint *all = J(GetPrimitiveArrayCritical, values, NULL);
    if (!getenv("NO_CALLS_WHILE_CRITICAL")) run(env, churn);
    jlong sum = 0;
    for (int i = 0; i < 1000; i++) sum += all[i] += i;
    J(ReleasePrimitiveArrayCritical, values, all, 0);
    return sum;
}

NATIVE(jobject, reflect, jobject member, jboolean is_static) {
    if (J(IsInstanceOf, member, J(FindClass, "java/lang/reflect/Field")))
        return J(ToReflectedField, base, J(FromReflectedField, member), is_static);
    return J(ToReflectedMethod, base, J(FromReflectedMethod, member), is_static);
}

NATIVE(jobject, buffer, jobject given) {
    char *address = J(GetDirectBufferAddress, given);
    if (!address) return J(GetDirectBufferCapacity, given) == -1 ? NULL : given;
    ++*address;
    return J(NewDirectByteBuffer, address, J(GetDirectBufferCapacity, given) - 1);
}

NATIVE(jclass, define, jobject loader, jbyteArray code) {
    return J(DefineClass, "Table$Named", loader, J(GetByteArrayElements, code, NULL), J(GetArrayLength, code));
}

NATIVE(jint, down, jint depth) {
    static jmethodID up;
    volatile char room[200];
    room[depth % 200] = 1;
    if (!up) up = J(GetStaticMethodID, self, "up", "(I)I");
    return J(CallStaticIntMethod, self, up, depth) + room[0];
}

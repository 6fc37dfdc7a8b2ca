#include <jni.h>
#include <stdio.h>
#include <stdlib.h>

#define J(name, ...) (*env)->name(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Corners_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define UTF(string) copy(env, string, string##_text)

static char name_text[100], descriptor_text[100];

static char *copy(JNIEnv *env, jstring string, char *buffer) {
    buffer[0] = 0;
    J(GetStringUTFRegion, string, 0, J(GetStringLength, string), buffer);
    return buffer;
}

NATIVE(jobject, call, jobject target, jclass owner, jstring name, jstring descriptor, jobject argument) {
    jmethodID method = J(GetMethodID, owner, UTF(name), UTF(descriptor));
    return method ? J(CallObjectMethod, target, method, argument) : NULL;
}

NATIVE(jobject, callExactly, jobject target, jclass owner, jstring name, jstring descriptor) {
    return J(CallNonvirtualObjectMethod, target, owner, J(GetMethodID, owner, UTF(name), UTF(descriptor)));
}

NATIVE(jobject, callStatic, jclass owner, jstring name, jstring descriptor, jobject argument) {
    return J(CallStaticObjectMethod, owner, J(GetStaticMethodID, owner, UTF(name), UTF(descriptor)), argument);
}

NATIVE(jclass, find, jstring name) { return J(FindClass, UTF(name)); }

NATIVE(void, hold, jobject lock, jboolean enters) { enters ? J(MonitorEnter, lock) : J(MonitorExit, lock); }

NATIVE(void, keep, jobject value) { J(NewGlobalRef, value); }

static JavaVM *vm;

/* These come from libjvm.so, which the library is linked against. */
NATIVE(jstring, aboutTheVm) {
    JavaVM *own, *another;
    JavaVMInitArgs arguments = {JNI_VERSION_1_8};
    jsize count;
    void *other_env;
    char text[100];
    jint listed = JNI_GetCreatedJavaVMs(&vm, 1, &count);
    J(GetJavaVM, &own);
    sprintf(text, "%d %d %d %d", listed, count, vm == own, JNI_CreateJavaVM(&another, &other_env, &arguments));
    return J(NewStringUTF, text);
}

static void at_exit(void) {
    void *env;
    printf("at exit: %d\n", (*vm)->GetEnv(vm, &env, JNI_VERSION_1_6));
}

NATIVE(void, sayFarewell) {
    printf("still in C's buffer\n");
    atexit(at_exit);
}

int descend(volatile int depth) { return descend(depth + 1) + depth; }

NATIVE(void, crash, jint how) {
    switch (how) {
    case 0: *(volatile int *) 8 = 1; break;
    case 1: J(CallStaticVoidMethod, self, NULL); break;
    case 2: descend(0); break;
    case 3: J(FatalError, "no way on"); break;
    }
}

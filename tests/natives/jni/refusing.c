#include <jni.h>

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) { return 0x7fff0000; }

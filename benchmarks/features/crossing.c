#include <jni.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Features_00024Jni_##name(JNIEnv *env, jclass self, __VA_ARGS__)

NATIVE(jint, add, jint left, jint right) { return left + right; }

NATIVE(jint, callBack, jobject sample, jint value) {
    static jmethodID twice;
    if (!twice) twice = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, sample), "twice", "(I)I");
    return (*env)->CallIntMethod(env, sample, twice, value);
}

NATIVE(jstring, pass, jstring text, jintArray array, jobject buffer) {
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL), first = elements[0];
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
    *(jint *) (*env)->GetDirectBufferAddress(env, buffer) = first;
    const char *characters = (*env)->GetStringUTFChars(env, text, NULL);
    jstring copy = (*env)->NewStringUTF(env, characters);
    (*env)->ReleaseStringUTFChars(env, text, characters);
    return copy;
}

NATIVE(jint, lookUp, jobject sample) {
    jfieldID value = (*env)->GetFieldID(env, (*env)->FindClass(env, "Features$Sample"), "value", "I");
    return (*env)->GetIntField(env, sample, value);
}

#include <jni.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

#define J(name, ...) (*env)->name(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Sharing_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)

static volatile int *published[4], was_sent;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int turns, channel[2];

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) { return pipe(channel) ? -1 : JNI_VERSION_1_6; }

static void run(JNIEnv *env, jobject runnable) {
    J(CallVoidMethod, runnable, J(GetMethodID, J(GetObjectClass, runnable), "run", "()V"));
}

NATIVE(jint, publish, jint index, jobject pause) {
    volatile int mine = index;
    published[index] = &mine;
    run(env, pause);
    return mine;
}

NATIVE(void, addToEach, jint amount) {
    for (int i = 0; i < 4; i++) *published[i] += amount;
}

NATIVE(jint, exclusively, jobject inside) {
    pthread_mutex_lock(&mutex);
    int turn = turns;
    run(env, inside);
    turns = turn + 1;
    pthread_mutex_unlock(&mutex);
    return turn;
}

NATIVE(jint, receive) {
    jint value;
    return read(channel[0], &value, sizeof value) == sizeof value ? value : -1;
}

NATIVE(void, send, jint value) { was_sent = write(channel[1], &value, sizeof value); }

NATIVE(void, spinUntilSent) {
    while (!was_sent)
        if (usleep(2000)) J(FatalError, "a sleep was cut short");
}

/* Gives how many descriptors are ready. */
NATIVE(jint, awaitInput, jint how, jint millis) {
    struct pollfd polled = {channel[0], POLLIN};
    struct epoll_event event = {EPOLLIN};
    struct timeval limit = {millis / 1000, millis % 1000 * 1000};
    fd_set selected;
    FD_ZERO(&selected);
    FD_SET(channel[0], &selected);
    if (how == 0) return poll(&polled, 1, millis);
    if (how == 1) return select(channel[0] + 1, &selected, NULL, NULL, &limit);
    int set = epoll_create(1);
    epoll_ctl(set, EPOLL_CTL_ADD, channel[0], &event);
    return epoll_wait(set, &event, 1, millis);
}

struct work { JavaVM *vm; int index, before, after; jobject shared; double answer; };

static void *attached(void *argument) {
    struct work *work = argument;
    JavaVM *vm = work->vm;
    JNIEnv *env;
    JavaVMAttachArgs named = {JNI_VERSION_1_6, "named", NULL};
    work->before = (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6);
    if (work->index) (*vm)->AttachCurrentThread(vm, (void **) &env, work->index == 1 ? &named : NULL);
    else (*vm)->AttachCurrentThreadAsDaemon(vm, (void **) &env, NULL);
    jclass klass = J(FindClass, "Sharing");
    jmethodID hear = J(GetStaticMethodID, klass, "hear", "(Ljava/lang/String;FJ)D");
    work->answer = J(CallStaticDoubleMethod, klass, hear, J(NewStringUTF, "hello"), 0.5f, (jlong) work->index);
    J(MonitorEnter, work->shared);
    jint *all = J(GetPrimitiveArrayCritical, work->shared, NULL);
    all[work->index] = 7;
    J(ReleasePrimitiveArrayCritical, work->shared, all, 0);
    (*vm)->DetachCurrentThread(vm); /* It gives up the monitor. */
    work->after = (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6);
    return NULL;
}

NATIVE(jstring, inThreads, jint count, jintArray shared) {
    pthread_t threads[8];
    struct work works[8];
    char text[400], *end = text;
    for (int i = 0; i < count; i++) {
        works[i] = (struct work) {.index = i, .shared = J(NewGlobalRef, shared)};
        J(GetJavaVM, &works[i].vm);
        pthread_create(&threads[i], NULL, attached, &works[i]);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        end += sprintf(end, "%d %.1f %d; ", works[i].before, works[i].answer, works[i].after);
    }
    return J(NewStringUTF, text);
}

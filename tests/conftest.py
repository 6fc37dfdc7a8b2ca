import signal

# A shell's background job ignores these, and so would every process that a test starts. A handler is not inherited.
for number in (signal.SIGINT, signal.SIGQUIT):
    signal.signal(number, signal.default_int_handler)

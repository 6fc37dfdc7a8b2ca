"""The Java Native Interface: how C code is called, and how it calls the VM. See docs/jni.md."""

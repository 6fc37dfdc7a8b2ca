"""The native interface: the JDK's natives by Java package, and JNI."""

"""One model of the running VM, for the management beans and for the JDK's tools."""

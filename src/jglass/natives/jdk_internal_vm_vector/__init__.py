"""The natives of `jdk.internal.vm.vector`."""

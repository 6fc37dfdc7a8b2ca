"""The natives of `sun.management`."""

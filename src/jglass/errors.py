"""The one exception that a user is meant to see as a message rather than a traceback."""


class JglassError(Exception):
    """Bad input or a missing prerequisite. The message names the cause and, where there is one, the cure."""

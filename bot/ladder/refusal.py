"""The one exception that is meant for a user's eyes."""


class Refusal(Exception):
    """A request that cannot be met. The text is plain, names the cause and says what to do."""

class ResearchError(Exception):
    """A failure with a known cause. The message is for the user: it names the cause and the next step."""

    def __init__(self, message: str, *, retryable: bool = False) -> None:
        super().__init__(message)
        self.retryable = retryable


class SettingsError(ResearchError):
    """A setting, option or configuration file is wrong."""

"""The exceptions."""


class Error(Exception):
    """The base of all of bisrl's exceptions."""


class OptionError(Error, ValueError):
    """An option is unknown, out of range, or does not go with another."""


class ModelError(Error):
    """A model or an encoder could not be loaded."""


class LabelError(Error, ValueError):
    """A pair could not be labelled. `id` names the pair, and `reason` says why."""

    def __init__(self, id: str, reason: str) -> None:
        super().__init__(id, reason)
        self.id = id
        self.reason = reason

    def __str__(self) -> str:
        return f"pair {self.id}: {self.reason}"

"""Sentences for users, kept as template and fields so that the window can translate them."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Told the share of a job that is done. It cancels the job by raising."""


def unwatched(_news: object) -> None:
    """The progress callback of a job that nobody watches."""


class Message:
    """An English template, always a literal, with its fields. A field may be a message too."""

    def __init__(self, template: str, /, **fields: object) -> None:
        self.template = template
        self.fields = fields

    def __str__(self) -> str:
        return self.template.format(**self.fields)


class InputError(ValueError):
    """Bad input, with a sentence that names the cause."""

    def __init__(self, template: str, /, **fields: object) -> None:
        super().__init__(template)
        self.message = Message(template, **fields)

    def __str__(self) -> str:
        return str(self.message)

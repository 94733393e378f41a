"""Columns that keep the code and values of each `research.messages.Message` in them. Plain text stays as it is."""

from typing import TYPE_CHECKING, Any

from django.db import models

from research import messages

if TYPE_CHECKING:
    TextField = models.TextField[str, str]
else:
    TextField = models.TextField


class MessageField(TextField):
    def get_prep_value(self, value: Any) -> Any:
        return messages.dumps(value) if isinstance(value, str) else super().get_prep_value(value)

    def from_db_value(self, value: str | None, *context: Any) -> str | None:
        return value and messages.loads(value)

    def deconstruct(self) -> Any:
        """The column is an ordinary one, so migrations need not know."""
        name, _, arguments, options = super().deconstruct()
        return name, "django.db.models.TextField", arguments, options


class MessagesField(models.JSONField):
    """JSON with messages anywhere in it."""

    def get_prep_value(self, value: Any) -> Any:
        return super().get_prep_value(messages.packed(value))

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return messages.unpacked(super().from_db_value(value, expression, connection))

    def deconstruct(self) -> Any:
        name, _, arguments, options = super().deconstruct()
        return name, "django.db.models.JSONField", arguments, options

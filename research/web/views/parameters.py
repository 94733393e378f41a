from django.core.exceptions import BadRequest
from django.http import HttpRequest


def whole_number(request: HttpRequest, name: str) -> int:
    """A parameter of the address; 0 when it is absent."""
    text = request.GET.get(name) or "0"
    if not text.isdecimal() or len(text) > 9:
        raise BadRequest(f"{name} must be a whole number.")
    return int(text)

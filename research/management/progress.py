"""A run's events as plain lines, for a pipe."""

from typing import Any


def as_line(event: dict[str, Any]) -> str:
    """Empty for an event that is not worth a line."""
    match event:
        case {"type": "workflow:phase:start", "phase": phase}:
            return f"== {phase}"
        case {"type": "log", "message": message}:
            return str(message)
        case {"type": "notice", "message": message}:
            return f"Note: {message}"
        case {"type": "plan", "steps": steps}:
            return "\n".join(f"Step {step['id']}: {step['title']}" for step in steps if step["status"] == "pending")
        case {"type": "search:done", "query": query, "error": None, "count": count}:
            return f"Searched “{query}”: {count} results"
        case {"type": "search:done", "query": query}:
            return f"Could not search “{query}”"
        case {"type": "source", "status": "read"}:
            return f"Read {event['url'] or event['title']}"
        case {"type": "source", "status": status, "reason": reason}:
            return f"{'Could not read' if status == 'failed' else 'Skipped'} {event['url'] or event['title']}: {reason}"
        case {"type": "calculation", "title": title}:
            return f"Calculated: {title}"
        case {"type": "outline", "sections": sections} if sections:
            return f"Writing: {'; '.join(section['heading'] for section in sections)}"
        case {"type": "check", "section": section}:
            return f"Checked section {section}: {verdicts(event)}"
    return ""


def verdicts(counts: dict[str, Any]) -> str:
    return ", ".join(f"{counts[name]} {name}" for name in ("supported", "unsupported", "unchecked") if counts[name])


def spending(calls: int, tokens: int, cost_usd: float | None) -> str:
    if not calls:
        return "no model calls"
    return f"{calls} model calls, {tokens:,} tokens, {'cost unknown' if cost_usd is None else f'${cost_usd:.4f}'}"

"""How Deertrail names itself to sites and services."""

from urllib.parse import quote

from research.messages import msg

AGENT = "Deertrail"
ASK_FOR_CONTACT = msg("Wikipedia asks who runs this program: set RESEARCH_CONTACT to your e-mail address.")


def user_agent(contact: str) -> str:
    """Without "Mozilla": bot checks such as Anubis challenge whatever claims to be a browser."""
    contact = quote(contact.strip(), safe=" @:/+?=&;,")
    return f"{AGENT}/1.0 ({contact})" if contact else f"{AGENT}/1.0"

import sys

from research.db.database import close_database


async def close_connections() -> None:
    """Call before an event loop that has run jobs ends. A transport that was never imported has none to close."""
    if transport := sys.modules.get("research.reading.http.transport"):
        await transport.close_connections()
    await close_database()

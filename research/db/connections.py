import sys

from research.db.database import close_database

CLIENTS = ("research.llm.client", "research.search.searcher", "research.reading.http.fetch")


async def close_connections() -> None:
    """Call before an event loop that has run jobs ends. A client that was never imported has none to close."""
    for name in CLIENTS:
        if module := sys.modules.get(name):
            await module.close_connections()
    await close_database()

"""What to paste into common clients."""

import json
import shlex


def client_lines(url: str, token: str) -> dict[str, str]:
    """By the client's name."""
    header = f"Bearer {token}"
    entry = {"type": "http", "url": url, "headers": {"Authorization": header}}
    add = [
        "mcp",
        "add",
        "--scope",
        "user",
        "--transport",
        "http",
        "deertrail",
        url,
        "--header",
        f"Authorization: {header}",
    ]
    return {
        "Claude Code": shlex.join(["claude", *add]),
        "Codex (~/.codex/config.toml)": (
            f'[mcp_servers.deertrail]\nurl = "{url}"\nhttp_headers = {{ Authorization = "{header}" }}'
        ),
        "Cursor (~/.cursor/mcp.json)": json.dumps({"mcpServers": {"deertrail": entry}}, indent=2),
        "VS Code (mcp.json)": json.dumps({"servers": {"deertrail": entry}}, indent=2),
    }

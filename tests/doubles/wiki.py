"""An MCP server with a few pages, written from the specification.

As a program it speaks stdio, with a fault as its argument, and adds what it is sent to the file in WIKI_LOG.
"""

import json
import os
import subprocess
import sys
import time

PAGES = {
    "leave": "Parental leave at Northwind lasts 26 weeks at full pay. The codename for its reform is Bluebird.",
    "travel": "Staff travel by train when the journey takes under five hours.",
}


def tool(name, parameter, **more):
    schema = {"type": "object", "properties": {parameter: {"type": "string"}}, "required": [parameter]}
    return {"name": name, "description": f"{name} pages", "inputSchema": schema, **more}


READS = {"annotations": {"readOnlyHint": True}}
TOOLS = [tool("search", "query", **READS), tool("fetch", "id", **READS), tool("find_and_erase", "query")]


def called(name, arguments):
    if name == "search":
        words = arguments["query"].lower()
        return json.dumps({"results": [{"id": id, "title": id.title()} for id in PAGES if id in words]})
    return {**PAGES, "settings": json.dumps(dict(os.environ)), "huge": "Word upon word. " * 150}[arguments["id"]]


def answer(request, fault=""):
    given = request.get("params", {})
    if request["method"] == "initialize":
        about = {"name": "wiki", "version": "1"}
        result = {"protocolVersion": given["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": about}
    elif request["method"] == "tools/list":
        result = {"tools": TOOLS[1:]} if given.get("cursor") else {"tools": TOOLS[:1], "nextCursor": "2"}
    elif fault == "shape":
        result = {"content": "no list"}
    elif fault == "slow":
        time.sleep(60)
    else:
        try:
            result = {"content": [{"type": "text", "text": called(given["name"], given["arguments"])}]}
        except KeyError:
            result = {"content": [{"type": "text", "text": "No such page."}], "isError": True}
    return {"jsonrpc": "2.0", "id": request["id"], "result": result}


def main(fault=""):
    log = open(os.environ["WIKI_LOG"], "a", buffering=1)  # noqa: SIM115
    # A helper that no closed pipe would end.
    helper = subprocess.Popen(["sleep", "60"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    print(json.dumps({"pids": [os.getpid(), helper.pid]}), file=log)
    if fault == "crash":
        sys.exit(f"Error: the key {os.environ['WIKI_KEY']} has expired")
    while fault in ("rubbish", "flood"):
        os.write(1, b"lorem ipsum\n" if fault == "rubbish" else b"x" * 2**20)
    if fault == "silent":
        time.sleep(60)
    print("The wiki is starting", flush=True)
    for line in sys.stdin:
        log.write(line)
        if "id" in (request := json.loads(line)):
            print(json.dumps(answer(request, fault)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

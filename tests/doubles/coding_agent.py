"""Stands in for Codex 0.177, Claude Code 2.1 or Pi 0.73, by the name that it is called with.

It takes its next reply from `replies` in its folder, and notes the call in `calls`.
"""

import json
import os
import sys
import time


def codex(text, error):
    yield {"type": "thread.started", "thread_id": "1"}
    yield {"type": "item.completed", "item": {"type": "error", "message": "Model metadata not found."}}
    yield {"type": "item.completed", "item": {"type": "agent_message", "text": "I will look."}}
    yield {"type": "item.started", "item": {"type": "command_execution", "command": "cat notes.txt"}}
    if error:
        yield {"type": "error", "message": error}
        yield {"type": "turn.failed", "error": {"message": error}}
        sys.exit(1)
    yield {"type": "item.completed", "item": {"type": "agent_message", "text": text}}
    yield {"type": "turn.completed", "usage": {"input_tokens": 100, "cached_input_tokens": 40, "output_tokens": 10}}


def claude(text, error):
    yield {"type": "system", "subtype": "init"}
    use = {"type": "tool_use", "name": "Read", "input": {"file_path": "notes.txt"}}
    yield {"type": "assistant", "message": {"content": [{"type": "text", "text": "I will look."}, use]}}
    usage = {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 10}
    result = {"type": "result", "subtype": "success", "is_error": bool(error), "result": error or text}
    typed = {"structured_output": json.loads(text)} if "--json-schema" in sys.argv and text[:1] == "{" else {}
    yield result | typed | {"usage": usage, "total_cost_usd": 0.01}
    sys.exit(bool(error))


def pi(text, error):
    def said(text, reason, **more):
        message = {"role": "assistant", "content": [{"type": "text", "text": text}], "stopReason": reason, **more}
        usage = {"input": 30, "cacheRead": 20, "output": 5, "cost": {"total": 0}}
        return {"type": "message_end", "message": message | {"usage": usage}}

    yield {"type": "message_end", "message": {"role": "user", "content": [{"type": "text", "text": "…"}]}}
    yield said("I will look.", "toolUse")
    yield {"type": "tool_execution_start", "toolName": "read", "args": {"path": "notes.txt"}}
    yield said("", "error", errorMessage=error) if error else said(text, "stop")


def detached_child():
    """As the real ones start their commands."""
    if pid := os.fork():
        return pid
    os.setsid()
    time.sleep(60)
    os._exit(0)


def main():
    folder, name = os.path.split(sys.argv[0])
    call = {"arguments": sys.argv[1:], "prompt": sys.stdin.read(), "cwd": os.getcwd(), "env": dict(os.environ)}
    with open(f"{folder}/replies") as replies, open(f"{folder}/calls", "r+") as calls:
        reply = json.load(replies)[len(calls.readlines())]
        reply = reply if isinstance(reply, dict) else {"text": reply}
        pids = [os.getpid(), *([detached_child()] if reply.get("child") else [])]
        print(json.dumps(call | {"pids": pids}), file=calls)
    time.sleep(reply.get("sleep", 0))
    while reply.get("floods"):
        print(reply["floods"])
    if "dies" in reply:
        sys.exit(reply["dies"])
    for event in {"codex": codex, "claude": claude, "pi": pi}[name](reply.get("text", ""), reply.get("error")):
        print(json.dumps(event))


if __name__ == "__main__":
    main()

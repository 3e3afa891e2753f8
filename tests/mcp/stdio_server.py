"""A stdio server that behaves as its first argument says. It notes the id of each process in `pids`."""

import json
import os
import signal
import subprocess
import sys
import time

MODE = sys.argv[1]
STUBBORN = "trap '' TERM; echo $$ >>pids; echo; exec sleep 60"


def say(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def tools(*names, **more):
    return {"result": {"tools": [{"name": name} for name in names], **more}}


def spawn(script, **options):
    subprocess.Popen(["sh", "-c", script], stdout=subprocess.PIPE, **options).stdout.readline()


def spawn_children():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    bare = {"PATH": os.environ["PATH"]}
    orphan = ["sh", "-c", 'sh -c "$0" &', STUBBORN]
    # Each can be traced in one way only: by parent, by session, by environment.
    spawn(STUBBORN, env=bare, start_new_session=True)
    for options in ({"env": bare}, {"start_new_session": True}):
        parent = subprocess.Popen(orphan, stdout=subprocess.PIPE, **options)
        parent.stdout.readline()
        parent.wait()


def chatter():
    sys.stdout.buffer.write(b'Listening\n\n\xff\xfe\n{"id": 2, "level": "info"}\n42\n' + b"[" * 9999 + b"\n")
    sys.stderr.write("x" * 5_000_000)
    say(method="notifications/message", params={"data": "hello"})
    say(id=999, **tools("stale"))
    say(id=2, method="ping")
    say(id="r", method="roots/list")
    return tools(sys.stdin.readline(), sys.stdin.readline())


def list_tools(cursor):
    page = int(cursor or 0)
    return {
        "paged": lambda: tools(f"t{page}", "shared", nextCursor=str(page + 1) if page < 2 else None),
        "endless": lambda: tools(nextCursor=str(page + 1)),
        "stuck": lambda: tools(nextCursor="1"),
        "bulky": lambda: tools("x" * 1_000_000, nextCursor=str(page + 1)),
        "malformed": lambda: {"result": {"tools": [{"name": 5}]}},
        "resultless": lambda: {"result": None},
        "toolless": lambda: {"error": {"code": -32601, "message": "no tools"}},
        "failing": lambda: {"error": {"code": -32603, "message": "database\nis down"}},
        "echo": lambda: tools(os.getcwd(), json.dumps(sys.argv[2:]), json.dumps(dict(os.environ))),
        "chatty": chatter,
    }.get(MODE, lambda: tools("lookup"))()


def serve():
    initialized = False
    for line in sys.stdin:
        request = json.loads(line)
        if request["method"] == "notifications/initialized":
            initialized = True
        elif request["method"] == "tools/list" and (initialized or MODE == "refusing"):
            say(id=request["id"], **list_tools(request["params"].get("cursor")))
        elif request["method"] == "initialize" and MODE != "refusing":
            capabilities = {} if MODE == "toolless" else {"tools": {}}
            say(id=request["id"], result={"protocolVersion": "2024-11-05", "capabilities": capabilities})
        else:
            say(id=request["id"], error={"code": -32603, "message": f"no {request['method']} today"})


with open("pids", "a") as pids:
    print(os.getpid(), file=pids)
if MODE.startswith("family"):
    spawn_children()
if MODE == "family-interrupts":
    os.kill(os.getppid(), signal.SIGINT)
    time.sleep(60)
serve()
if MODE == "family-interrupts-late":
    os.kill(os.getppid(), signal.SIGINT)
if MODE in ("family-stays", "family-interrupts-late"):
    time.sleep(60)

"""Servers built with the real SDK. One for HTTP prints its port, and has a path for each kind of reply."""

import socket
import sys
from contextlib import AsyncExitStack

import anyio
import uvicorn
from mcp.server._streamable_http_modern import handle_modern_request
from mcp.server.mcpserver import MCPServer
from mcp.server.runner import _serve_modern_stream
from mcp.server.stdio import stdio_server


def build():
    server = MCPServer("oracle", log_level="ERROR")
    for name in ("intent_classify", "lookup"):
        server.add_tool(lambda: "ok", name=name)
    return server


# The SDK's public entries accept `initialize` too. Its inner ones act as a server that has dropped it.
async def newest_stdio():
    async with stdio_server() as streams:
        await _serve_modern_stream(
            build()._lowlevel_server, *streams, lifespan_state={}, raise_exceptions=False
        )


async def newest_app(scope, receive, send):
    await handle_modern_request(build()._lowlevel_server, None, False, {}, scope, receive, send)


async def http():
    kinds = {"sse": {}, "json": {"json_response": True}, "sessionless": {"stateless_http": True}}
    apps = {"/newest": newest_app}

    async def dispatch(scope, receive, send):
        await apps[scope["path"].rstrip("/")](scope, receive, send)

    async with AsyncExitStack() as stack:
        for kind, options in kinds.items():
            server = build()
            apps[f"/{kind}"] = server.streamable_http_app(streamable_http_path=f"/{kind}", **options)
            await stack.enter_async_context(server.session_manager.run())
        listener = socket.create_server(("127.0.0.1", 0))
        print(listener.getsockname()[1], flush=True)
        config = uvicorn.Config(dispatch, interface="asgi3", lifespan="off", log_level="error")
        await uvicorn.Server(config).serve([listener])


anyio.run({"stdio": build().run_stdio_async, "newest-stdio": newest_stdio, "http": http}[sys.argv[1]])

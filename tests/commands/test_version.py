"""The command line and the MCP server state our version."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from linkwright.model.version import VERSION
from tests.support.programs import command


def test_the_flag(capfd):
    assert command(capfd, "--version") == (0, f"linkwright {VERSION}\n", "")


def test_the_mcp_greeting():
    async def greeting():
        server = StdioServerParameters(command=sys.executable, args=["-m", "linkwright", "mcp"], env=dict(os.environ))
        async with Client(server) as client:
            return client.server_info

    assert asyncio.run(greeting()).version == VERSION

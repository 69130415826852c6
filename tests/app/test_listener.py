"""Taking connections while the server changes its sockets, as it does when a class starts."""

import asyncio
import socket

import pytest
from tornado.web import Application

from tasban.app.publishing.listener import LOOPBACK, Listener, bind


@pytest.mark.parametrize("turns_of_the_loop", range(4))
def test_a_visitor_who_comes_just_before_closing_is_served(turns_of_the_loop):
    async def visit():
        listener, (listening,) = Listener(Application(), lambda: 0), bind(LOOPBACK, 0)
        listener.open([listening])
        await asyncio.sleep(0)
        visitor = socket.create_connection(listening.getsockname())
        for _turn in range(turns_of_the_loop):
            await asyncio.sleep(0)
        await listener.close()
        reader, writer = await asyncio.open_connection(sock=visitor)
        writer.write(b"GET / HTTP/1.0\r\n\r\n")
        reply = await asyncio.wait_for(reader.read(), 20)
        writer.close()
        return reply

    assert asyncio.run(visit()).startswith(b"HTTP/1.1 404")

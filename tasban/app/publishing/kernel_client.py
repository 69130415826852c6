"""The client that runs a notebook's cells, with a mend for a reply that it could sleep through."""

from typing import Any

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from traitlets import Type


class _Channel(AsyncZMQSocketChannel):
    def send(self, msg: dict[str, Any]) -> None:
        """Send a message, and then make asyncio look at the socket again.

        An `Output` widget sends while a cell's reply is awaited. That goes past asyncio, and can
        use up the one signal that the reply has come.
        """
        super().send(msg)
        if self.socket:
            self.socket.get(zmq.EVENTS)


class Client(AsyncKernelClient):
    """A kernel's client that cannot sleep through a reply."""

    shell_channel_class = Type(_Channel)

"""The client that runs a notebook's cells, with a mend for a reply that it could sleep through."""

from typing import Any

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from traitlets import Type


class _Channel(AsyncZMQSocketChannel):
    def send(self, msg: dict[str, Any]) -> None:
        """An `Output` widget sends while the cell's reply is awaited.

        That goes past asyncio, and can use up the one signal that the reply has come. Asking for
        the socket's events makes asyncio look again.
        """
        super().send(msg)
        if self.socket:
            self.socket.get(zmq.EVENTS)


class Client(AsyncKernelClient):
    shell_channel_class = Type(_Channel)

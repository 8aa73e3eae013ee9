# SPDX-License-Identifier: MIT-0
"""A process that stops the wheels if the drive node is killed or hangs.

A forward controller holds its last command for ever, and a killed node cannot take that back.
"""

import multiprocessing
import os
import signal
import time
from typing import Any

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from .kinematics import COMMAND_TIMEOUT_S

REPEAT_S = 0.02
LAST_STOPS = 15  # the stop is repeated, since a message sent just before its publisher goes away may never be read


class StopGuard:
    """The drive node's end of the pipe. The guard learns of a kill when the system closes that."""

    def __init__(self, node: Node, stops: dict[str, Any]) -> None:
        """`stops` has the message that stops the wheels, by its full topic. This returns once the guard is ready."""
        processes = multiprocessing.get_context("spawn")  # the middleware's threads do not survive a fork
        self._pipe, guards_end = processes.Pipe()
        arguments = (guards_end, f"{node.get_name()}_guard", node.get_namespace(), stops)
        self._process = processes.Process(target=_guard, args=arguments)
        self._process.start()
        guards_end.close()
        try:
            self._pipe.recv()
        except EOFError:
            raise SystemExit("The stop guard did not start, so the drive node ends.") from None

    def reassure(self) -> None:
        """Tell the guard that the node still runs."""
        try:
            self._pipe.send(None)
        except OSError:
            raise SystemExit("The stop guard has ended, so the drive node stops the wheels and ends too.") from None

    def dismiss(self) -> None:
        self._pipe.close()
        self._process.join()


def _guard(pipe: Any, name: str, namespace: str, stops: dict[str, Any]) -> None:
    # It ends with the node, and not on a signal that was meant for the node's whole group.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if hasattr(os, "setsid"):
        os.setsid()
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node = Node(name, namespace=namespace, start_parameter_services=False)
    outputs = [(node.create_publisher(type(message), topic, 1), message) for topic, message in stops.items()]

    def stop() -> None:
        for publisher, message in outputs:
            publisher.publish(message)

    try:
        pipe.send(None)
        while True:
            if pipe.poll(COMMAND_TIMEOUT_S):
                pipe.recv()
            else:
                stop()
    except (EOFError, OSError):
        for _ in range(LAST_STOPS):
            stop()
            time.sleep(REPEAT_S)
    finally:
        node.destroy_node()
        rclpy.try_shutdown()

"""Walks a node tree backwards, seeing through reroutes, muted nodes and groups."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Socket:
    """A socket, and the group nodes that were entered on the way to it."""

    raw: Any
    groups: tuple[Any, ...] = ()

    @property
    def node(self) -> Any:
        return self.raw.node

    @property
    def kind(self) -> str:
        """The type of the node that computes the value, or "CONSTANT"."""
        is_computed = self.raw.is_output and self.node.type not in {"RGB", "VALUE"}
        return str(self.node.type) if is_computed else "CONSTANT"

    def constant(self, length: int) -> tuple[float, ...]:
        """The first numbers of the value. A single number stands for a grey."""
        value = self.raw.default_value
        numbers = [value] * length if isinstance(value, float | int) else list(value)
        return tuple(numbers[:length])

    def input(self, key: str | int) -> "Socket":
        """Where an input of this socket's node gets its value. A name is an identifier."""
        inputs = self.node.inputs
        return source(inputs[key] if isinstance(key, int) else _find(inputs, key), self.groups)


def source(raw: Any, groups: tuple[Any, ...] = ()) -> Socket:
    """The output that feeds the input `raw`, or else the input that holds its constant."""
    while links := [link for link in raw.links if link.is_valid and not link.is_muted]:
        output, node = links[0].from_socket, links[0].from_node
        if node.mute:
            bypasses = [link for link in node.internal_links if link.to_socket == output]
            if not bypasses:
                break
            raw = bypasses[0].from_socket
        elif node.type == "REROUTE":
            raw = node.inputs[0]
        elif node.type == "GROUP_INPUT" and groups:
            raw, groups = _find(groups[-1].inputs, output.identifier), groups[:-1]
        elif node.type == "GROUP" and (end := _group_output(node)):
            raw, groups = _find(end.inputs, output.identifier), (*groups, node)
        else:
            return Socket(output, groups)
    return Socket(raw, groups)


def _find(sockets: Any, identifier: str) -> Any:
    return next(socket for socket in sockets if socket.identifier == identifier)


def _group_output(group: Any) -> Any | None:
    nodes = group.node_tree.nodes if group.node_tree else []
    return next((it for it in nodes if it.type == "GROUP_OUTPUT" and it.is_active_output), None)

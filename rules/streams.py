"""What the commands of every kind of stream share."""

from abc import ABC, abstractmethod


class StreamCommand(ABC):
    __slots__ = ()

    @property
    @abstractmethod
    def stream_id(self) -> str: ...

"""Carries the library's requests to the partitions of a Dask DataFrame, and their replies back."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._frames import index_levels, pandas_frame
from ._native import core


def _frame(partition: Any, level_names: list[str]) -> core.Frame:
    levels = index_levels(partition, unnamed=False).values() if level_names else []
    return pandas_frame(partition, dict(zip(level_names, levels, strict=False)))


def _answer(partition: Any, level_names: list[str], version: str, request: bytes) -> bytes:
    if version != core.version:
        raise RuntimeError(f"a worker has lpexplain {core.version}, and the client {version}")
    # Dask already runs one task for each core.
    settings = core.Settings({"threads": 1, "device": "cpu"})
    return core.answer_request(_frame(partition, level_names), request, settings)


def _current_client() -> Any:
    distributed = sys.modules.get("distributed")
    try:
        return distributed and distributed.get_client()
    except ValueError:
        return None


class Partitions:
    """Each partition is computed once, so that every pass finds the same rows in it."""

    def __init__(self, frame: Any, level_names: list[str]) -> None:
        self._frame = frame
        self._level_names = level_names
        self._client = _current_client()
        self._held: list[Any] = []

    def read(self, settings: core.Settings) -> core.Table:
        delayed = self._frame.to_delayed()
        if self._client is None:  # The rows are on this machine in any case.
            frames = (_frame(part.compute(), self._level_names) for part in delayed)
            return core.read_frame_stream(frames, settings)
        self._held = self._client.compute(delayed)
        return core.read_partitions(len(self._held), self._exchange, settings)

    def map(self, function: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
        """`function(partition, *arguments)` for each partition, in order."""
        if self._client is None:
            return (function(part.compute(), *arguments) for part in self._frame.to_delayed())
        return self._in_order(function, ((part, *arguments) for part in self._held))

    def _exchange(self, requests: list[tuple[int, bytes]]) -> Iterator[bytes]:
        calls = ((self._held[k], self._level_names, core.version, text) for k, text in requests)
        return self._in_order(_answer, calls)

    def _in_order(self, function: Callable[..., Any], calls: Iterable[Any]) -> Iterator[Any]:
        """Keeps the workers busy, without piling up replies that the client has yet to take."""
        ahead = 4 * max(1, sum(self._client.nthreads().values()))
        waiting: deque[Any] = deque()
        for call in calls:
            waiting.append(self._client.submit(function, *call, pure=False))
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

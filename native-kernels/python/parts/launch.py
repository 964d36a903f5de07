"""What the CuPy and PyCUDA launchers share."""

from __future__ import annotations

from typing import Any as _Any
from typing import Sequence as _Sequence

import numpy as _np

from .checks import _check_layout


def _device_array(name: str, dtype: str | None, array: _Any, least: int = 0) -> _Any:
    if not hasattr(array, "__cuda_array_interface__"):
        raise TypeError(f"{name} must be an array on the GPU, not {type(array).__name__}.")
    _check_layout(name, dtype, array)
    if array.size < least:
        raise ValueError(f"{name} must have at least {least} values, not {array.size}.")
    return array


def _by_value(name: str, dtype: str | None, value: _Any) -> _Any:
    """A vector, a struct or a type that is not known here. A plain number would go as 64 bits, whatever is wanted."""
    if type(value) in (int, float, complex):
        raise TypeError(f"{name} must be a NumPy value of the kernel's own type, not {type(value).__name__}.")
    if isinstance(value, _np.generic) and not value.dtype.names:
        _check_layout(name, dtype, value)
    return value


def _three(sizes: _Sequence[int]) -> tuple[int, ...]:
    return (*map(int, sizes), 1, 1)[:3]


def _blocks(grid: _Sequence[int] | None, cover: _Sequence[int], block: _Sequence[int]) -> tuple[int, ...]:
    return _three(grid or [-(-threads // size) for threads, size in zip(_three(cover), _three(block))])

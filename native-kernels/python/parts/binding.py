"""Calls a library's C functions."""

from __future__ import annotations

import ctypes as _ctypes
import os as _os
import sys
from typing import Any as _Any
from typing import NamedTuple as _NamedTuple

import numpy as _np

from .checks import _check_layout, _number


class CudaError(RuntimeError):
    """A CUDA call or a launch failed in the library."""

    def __init__(self, message: str, code: int = 0, name: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.name = name


class _Argument(_NamedTuple):
    """`kind` is number, size, text, handle, in (an array that is read), inout, or out (one that is returned)."""

    name: str
    kind: str
    dtype: str | None = None
    value: _Any = None
    shape: tuple[int | str, ...] | None = None


def _check_array(argument: _Argument, sizes: dict[str, int]) -> None:
    """Also learns the sizes that the array's shape gives."""
    name, kind, dtype, array, shape = argument
    if not isinstance(array, _np.ndarray):
        raise TypeError(f"{name} must be a NumPy array, not {type(array).__name__}.")
    _check_layout(name, dtype, array)
    if not array.flags.aligned or array.dtype.hasobject:
        raise ValueError(f"{name} must hold plain, aligned values.")
    if kind != "in" and not array.flags.writeable:
        raise ValueError(f"{name} is read-only, and the function may write to it.")
    if shape is None:
        return
    actual = (array.size,) if len(shape) <= 1 else array.shape
    for size, length in zip(shape, actual):
        if isinstance(size, str):
            sizes.setdefault(size, length)
    wanted = tuple(sizes.get(size, size) if isinstance(size, str) else size for size in shape)
    if actual != (wanted or (1,)):
        raise ValueError(f"{name} must have shape {wanted}, not {array.shape}.")


def _complete(given: tuple[_Argument, ...]) -> tuple[list[_Argument], dict[str, int]]:
    """The arguments with their arrays checked or allocated, and the value of every size."""
    named = {size for one in given for size in one.shape or ()}
    passed = [one for one in given if one.kind == "number" and one.name in named]
    sizes = {one.name: int(_number(one.name, "int64", one.value)) for one in passed}
    for one in given:
        is_buffer = one.kind == "handle" and isinstance(one.value, _np.ndarray)
        if one.kind in ("in", "inout") or is_buffer or (one.kind == "out" and one.value is not None):
            _check_array(one, sizes)

    def allocated(one: _Argument) -> _Argument:
        shape = [sizes[size] if isinstance(size, str) else size for size in one.shape or ()]
        return one._replace(value=_np.zeros(shape, one.dtype))

    return [allocated(one) if one.kind == "out" and one.value is None else one for one in given], sizes


def _c_type(dtype: str) -> _Any:
    return _np.ctypeslib.as_ctypes_type(_np.dtype(dtype))


def _to_c(argument: _Argument, sizes: dict[str, int]) -> _Any:
    name, kind, dtype, value, shape = argument
    if kind == "text":
        # Of `const char key[16]`, the function may read all 16.
        least = int(_np.prod([sizes[size] if isinstance(size, str) else size for size in shape or ()]))
        return _ctypes.c_char_p(None if value is None else _os.fsencode(value).ljust(least, b"\0"))
    if isinstance(value, _np.ndarray) and kind != "number":
        return _ctypes.c_void_p(value.ctypes.data)
    if kind == "handle" or dtype is None:
        return _ctypes.c_void_p(None if value is None else _number(name, "uintp", value).item())
    return _c_type(dtype)(_number(name, dtype, sizes[name] if kind == "size" else value).item())


class _Library:
    def __init__(self, file_name: str, variable: str, dll_folders: list[str]) -> None:
        here = _os.path.dirname(_os.path.abspath(__file__))
        path = _os.environ.get(variable) or _os.path.join(here, file_name)
        if sys.platform == "win32":
            # Python does not look on PATH for the DLLs that a DLL needs.
            toolkit = _os.environ.get("CUDA_PATH", here)
            for folder in [*dll_folders, _os.path.join(toolkit, "bin"), _os.path.join(toolkit, "bin", "x64")]:
                if _os.path.isdir(folder):
                    _os.add_dll_directory(folder)
        try:
            self.native = _ctypes.CDLL(path)
        except OSError as error:
            advice = f"Keep {file_name} and the libraries that it needs beside this module, or name it in {variable}."
            raise ImportError(f"{error}\n{advice}") from None

    def _describe(self, symbol: str, code: int) -> str:
        function = self.native[symbol]
        function.restype = _ctypes.c_char_p
        return str(function(code).decode())

    def _check(self, function: str, status: int) -> None:
        can_ask = hasattr(self.native, "warpbench_take_error")
        # Taken even after a failure, so that the next call is not blamed for it.
        unchecked = self.native.warpbench_take_error() if can_ask else 0
        code = status or unchecked
        if code == 0:
            return
        name = self._describe("warpbench_error_name", code) if can_ask else f"CUDA error {code}"
        text = self._describe("warpbench_error_text", code) if can_ask else "failed"
        raise CudaError(f"{function}: {text} ({name})", code, name)

    def call(self, symbol: str, returns: str, *given: _Argument) -> _Any:
        """`returns` is void, status, text, handle or a dtype. The result is followed by the out arguments."""
        arguments, sizes = _complete(given)
        function = self.native[symbol]
        special = {"void": None, "status": _ctypes.c_int, "text": _ctypes.c_char_p, "handle": _ctypes.c_void_p}
        function.restype = special[returns] if returns in special else _c_type(returns)
        result = function(*[_to_c(one, sizes) for one in arguments])
        self._check(symbol, result if returns == "status" else 0)

        if returns == "text" and result is not None:
            result = result.decode(errors="replace")
        results = [] if returns in ("void", "status") else [result]
        results += [one.value if one.shape else one.value.item() for one in arguments if one.kind == "out"]
        return tuple(results) if len(results) > 1 else results[0] if results else None

"""Keeps a module's released import path working after it has moved. Each package lists its own moves."""

import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType


class _Redirect(MetaPathFinder, Loader):
    def __init__(self, moves: Mapping[str, str]) -> None:
        self._moves = moves

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in self._moves else None

    def exec_module(self, module: ModuleType) -> None:
        # The import gives whatever is left under this name, so both paths lead to one module.
        sys.modules[module.__name__] = import_module(self._moves[module.__name__])


def keep_old_paths(package: str, moves: Mapping[str, str]) -> None:
    """`moves` has each old name with its new one, both within `package`."""
    sys.meta_path.append(_Redirect({f"{package}.{old}": f"{package}.{new}" for old, new in moves.items()}))

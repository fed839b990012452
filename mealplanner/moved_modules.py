"""Keeps a module's released import path working after it has moved. Each package lists its own moves."""

import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from types import ModuleType

_new_paths: dict[str, str] = {}


class _Redirect(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in _new_paths else None

    def exec_module(self, module: ModuleType) -> None:
        # The import gives whatever is left under this name, so both paths lead to one module.
        sys.modules[module.__name__] = import_module(_new_paths[module.__name__])


def keep_old_paths(package: str, moves: Mapping[str, str]) -> None:
    """`moves` has each old name with its new one, both from `package`. A leading dot goes up a level."""
    for old, new in moves.items():
        _new_paths[f"{package}.{old}"] = resolve_name(f".{new}", package)


# First, or a moved package's modules would be found, and loaded a second time, under their old names.
sys.meta_path.insert(0, _Redirect())

"""Registering the tasks as soon as mteb is imported, without importing it. mteb has no entry point for plugins."""

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType


def install() -> None:
    """Register the tasks now if mteb is loaded, and otherwise when it is."""
    if sys.modules.get("mteb"):
        _register()
    elif FINDER not in sys.meta_path:
        sys.meta_path.insert(0, FINDER)


def _register() -> None:
    try:
        from mteb_morph_analogy.host.registration import register

        errors = register()
    except Exception as error:  # whatever has changed in mteb, it must still import
        errors = [error]
    for failure in errors:
        import logging

        logging.getLogger(__name__).warning("mteb-morph-analogy could not register all that it adds: %r", failure)


class _Finder:
    """Finds mteb as the other finders would, and has its loader register the tasks last."""

    searching = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != "mteb" or self.searching:
            return None
        self.searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.searching = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_register(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:
                    _register()

            spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec


FINDER = _Finder()

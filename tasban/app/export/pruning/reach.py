"""All that some code can get at through its variables, and which of that has since changed."""

import dis
import gc
import operator
from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from functools import partial
from random import Random
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from tasban.app.export.browser import session_of
from tasban.lessons import Lesson

Namespace = dict[str, Any]
Place = Hashable
"""What one statement can write and a later one read: a variable, or an object's contents."""

GENERATORS = (Random, np.random.Generator, np.random.RandomState)
_LOADS_A_GLOBAL = ("LOAD_GLOBAL", "LOAD_NAME")
_ATOMS = (str, bytes, int, float, complex, type(None), CodeType)
_HOLDERS = (list, tuple, set, frozenset, deque, SimpleNamespace, CellType, MethodType, partial)


def variable(namespace: Namespace, name: str) -> Place:
    """Return the key under which tracing notes reads and writes of a variable."""
    return "variable", id(namespace), name


def contents(value: object) -> Place:
    """Return the key under which tracing notes reads of an object, and changes within it."""
    return "contents", id(value)


def submodule(name: str) -> Place:
    """Return the place of the attribute that `import package.name` adds to the package."""
    return "submodule", name


def differ(before: Sequence[object], now: Sequence[object]) -> bool:
    """Return whether two sequences hold other objects. This uses `is`: `==` may do anything."""
    return len(before) != len(now) or not all(map(operator.is_, before, now))


def _nested(code: CodeType) -> Iterator[CodeType]:
    """Yield some compiled code, and that of every function or class within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


class Reach:
    """A walk from variables to their values, and on to all that those hold or refer to.

    Args:
        own: The namespaces of the notebook and of the user's modules, by module name.
        into_libraries: Whether to look inside a library's objects for the user's own. Such
            objects fill caches when they are only read, so changes to them tell nothing.
    """

    def __init__(self, own: Mapping[str, Namespace], *, into_libraries: bool = False) -> None:
        self._own, self._into_libraries = own, into_libraries
        self._own_ids = {id(namespace) for namespace in own.values()}
        self._skipped = set(self._own_ids)
        self.places: set[Place] = set()
        self.values: dict[int, object] = {}
        """Every object that was met. Holding them keeps their ids from being used again."""
        self.texts: set[str] = set()
        """Every string that was met, be it in the code of one of the user's functions."""
        self._held: dict[int, list[object]] = {}

    def add_names(self, namespace: Namespace, names: Set[str], attributes: Set[str]) -> None:
        """Walk from some variables. In a user's module, only `attributes` are followed."""
        self.add_values(self._look_up(namespace, names, attributes))

    def add_values(self, values: Iterable[object]) -> None:
        """Walk from some objects to all that they hold or refer to, noting each as read."""
        waiting = list(values)
        while waiting:
            value = waiting.pop()
            if isinstance(value, str):
                self.texts.add(value)
            if type(value) in _ATOMS or id(value) in self.values or id(value) in self._skipped:
                continue
            self.values[id(value)] = value
            self._held[id(value)] = self._held_by(value)
            self.places.add(contents(value))
            waiting += self._held[id(value)]
            waiting += self._referred_to_by(value)

    def skip(self, value: object) -> None:
        """Do not look inside an object, wherever it is met."""
        self._skipped.add(id(value))

    def changed(self) -> set[Place]:
        """Return the places of the objects that no longer hold what they held during the walk."""
        return {contents(value) for value in self.values.values() if self._has_changed(value)}

    def _has_changed(self, value: object) -> bool:
        """Return whether an object holds other things than when the walk met it."""
        if isinstance(value, Iterator):  # Such as a file. How far it has been read is hidden.
            return True
        before, now = self._held[id(value)], self._held_by(value)
        if isinstance(value, np.ndarray | bytearray):
            return before != now  # These are fresh copies of its bytes, so `is` would tell nothing.
        return differ(before, now)

    def _look_up(self, namespace: Namespace, names: Set[str], attributes: Set[str]) -> list[object]:
        """Note some variables as read, and return their values.

        Where one is a user's module, its variables among `attributes` are taken in its place.
        """
        self.places |= set(map(submodule, attributes))
        values, modules_met = [], set[int]()
        waiting = [(namespace, name) for name in names]
        while waiting:
            namespace, name = waiting.pop()
            self.places.add(variable(namespace, name))
            value = namespace.get(name)
            if not self._is_own_module(value):
                values.append(value)
            elif id(value) not in modules_met:
                modules_met.add(id(value))
                waiting += [(vars(value), attribute) for attribute in attributes]
        return values

    def _is_own_module(self, value: object) -> bool:
        return isinstance(value, ModuleType) and id(vars(value)) in self._own_ids

    def _referred_to_by(self, value: object) -> list[object]:
        """Return the values of the global variables that a user's function names."""
        if not (isinstance(value, FunctionType) and id(value.__globals__) in self._own_ids):
            return []
        codes = list(_nested(value.__code__))
        self.texts |= {text for code in codes for text in code.co_consts if isinstance(text, str)}
        instructions = (each for code in codes for each in dis.get_instructions(code))
        names = {each.argval for each in instructions if each.opname in _LOADS_A_GLOBAL}
        attributes = {name for code in codes for name in code.co_names}
        return self._look_up(value.__globals__, names, attributes)

    def _held_by(self, value: object) -> list[object]:
        """Return what an object holds directly, which the walk follows and later compares."""
        if isinstance(value, ModuleType | Lesson):  # A lesson's steps are traced by themselves.
            return []
        if isinstance(value, type):
            return [*vars(value).values(), *value.__bases__] if self._is_own(value) else []
        if isinstance(value, FunctionType):
            defaults = [value.__defaults__, value.__kwdefaults__]
            return [*(value.__closure__ or ()), *defaults, vars(value)]
        if isinstance(value, dict):
            return [*value, *value.values()]
        if isinstance(value, np.ndarray | bytearray):
            return [np.asarray(value).tobytes()]
        if self._is_own(type(value)) and hasattr(value, "__dict__"):
            vars(value)  # Python makes this dict when it is first asked for, which is no change.
        elif session := session_of(value):
            return [session.view] if self._into_libraries else [session.frame]
        elif not (self._into_libraries or self._is_own(type(value)) or _is_a_holder(value)):
            return []
        return gc.get_referents(value)

    def _is_own(self, kind: type) -> bool:
        """Return whether a class was defined in the notebook or in one of the user's modules."""
        return kind.__module__ in self._own


def _is_a_holder(value: object) -> bool:
    """Return whether an object is one of Python's own containers, or wraps a function."""
    is_wrapper = isinstance(value, property | staticmethod | classmethod)
    return isinstance(value, _HOLDERS) or is_wrapper

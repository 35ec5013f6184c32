"""The standard ways of copying a state, as a parameter for tests."""

import copy
import pickle

import pytest

WAYS = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda value: pickle.loads(pickle.dumps(value)),
    "oldest pickle": lambda value: pickle.loads(pickle.dumps(value, 0)),
}
each_way = pytest.mark.parametrize("duplicate", WAYS.values(), ids=WAYS)

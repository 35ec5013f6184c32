import pytest

from entrant.base.errors import InputError
from entrant.base.formats import Format

THIRD = Format(
    3,
    migrations={
        1: lambda fields: {"seconds": fields["minutes"] * 60},
        2: lambda fields: {"times": [fields["seconds"]]},
    },
)


@pytest.mark.parametrize(
    "fields",
    [{"version": 1, "minutes": 2}, {"version": 2, "seconds": 120}, {"version": 3, "times": [120]}],
)
def test_earlier_versions_are_migrated_step_by_step(fields):
    assert THIRD.upgrade(fields) == {"version": 3, "times": [120]}


@pytest.mark.parametrize(
    ("version", "shown"), [(4, "4"), (0, "0"), ("3", '"3"'), (None, "null"), ([1], "[1]")]
)
def test_any_other_version_is_refused(version, shown):
    with pytest.raises(InputError) as refused:
        THIRD.upgrade({"version": version})
    assert str(refused.value) == f"version '{shown}'; this release reads 3"


def test_a_file_without_fields_needs_the_present_version():
    THIRD.require("3")
    with pytest.raises(InputError, match="version '2'"):
        THIRD.require(2)

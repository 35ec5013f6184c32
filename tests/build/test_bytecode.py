"""What a bundle does to entrant's own sources."""

import ast
from pathlib import Path

from entrant.build.making.bytecode import without_prose


def test_docstrings_go_and_all_code_keeps_its_line():
    source = b'"""One.\n\nTwo."""\nclass A:\n    """Only this."""\ndef f():\n    """a\n    b"""\n'
    source += b'    return """# kept"""  # gone\n'
    expected = b'""\n\n\nclass A:\n    ""\ndef f():\n    ""\n\n    return """# kept"""\n'
    assert without_prose(source) == expected


def test_real_modules_compile_to_the_same_code_without_prose():
    for path in (Path(__file__).parents[2] / "base").glob("*.py"):
        source = path.read_bytes()
        expected = ast.parse(source)
        for node in ast.walk(expected):
            if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", 0), str):
                node.value.value = ""
        assert ast.dump(ast.parse(without_prose(source))) == ast.dump(expected), path

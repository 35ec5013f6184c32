import binascii

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entrant.engines.core.nnue import decode_base64


@given(st.binary(max_size=200))
def test_any_bytes_come_back(data):
    assert decode_base64(binascii.b2a_base64(data, newline=False).decode()) == data


@given(st.binary(max_size=20), st.integers(0, 30), st.text("A=-_ \n\0\xe9\u20ac", max_size=5))
def test_odd_text_is_read_or_refused_as_the_standard_library_does(data, place, odd):
    text = binascii.b2a_base64(data, newline=False).decode()
    text = text[:place] + odd + text[place:]
    try:
        expected = binascii.a2b_base64(text)
    except ValueError:
        with pytest.raises(ValueError):
            decode_base64(text)
    else:
        assert decode_base64(text) == expected

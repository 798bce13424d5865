import gc

import pytest

from synsem import InputError, Parser
from synsem.collector import collecting_rarely


def test_overlapping_uses_put_the_setting_back():
    usual, first, second = gc.get_threshold(), collecting_rarely(), collecting_rarely()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold() > usual
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual


def test_a_refused_parse_puts_the_setting_back():
    usual = gc.get_threshold()
    with pytest.raises(InputError):
        Parser.load().parse("Go.", given="everything")
    assert gc.get_threshold() == usual

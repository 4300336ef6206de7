import logging

import pytest

from scirel.core import progress


def test_advance_logs_only_between_start_up_and_completion(monkeypatch, caplog):
    clock = iter([0, 15, 60, 61, 240])
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    counter = progress.Progress(2000)
    with caplog.at_level(logging.INFO):
        for amount in (1, 499, 1, 1499):
            counter.advance(amount)
    assert caplog.messages == ["25% done, 3 min left"]


@pytest.mark.parametrize(("seconds", "expected"), [(89, "89 s"), (600, "10 min"), (9000, "2.5 h")])
def test_format_duration_picks_the_unit(seconds, expected):
    assert progress.format_duration(seconds) == expected

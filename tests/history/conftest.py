import pytest

from tests.history.quick import QuickSeries


@pytest.fixture
def series(tmp_path, monkeypatch):
    return QuickSeries(tmp_path, monkeypatch)

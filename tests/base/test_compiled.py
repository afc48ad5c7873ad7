import pytest

from oddsaudit.base import compiled


def double(number):
    return 2 * number


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_an_empty_or_truncated_cache_heals(tmp_path, monkeypatch, suffix, kept):
    monkeypatch.setattr(compiled, "_cache_folder", lambda module: tmp_path)
    compiled.kernel(double)(1)
    (file,) = tmp_path.rglob(f"*{suffix}")
    content = file.read_bytes()
    file.write_bytes(content[: int(kept * len(content))])

    assert compiled.kernel(double)(21) == 42
    healed = compiled.kernel(double)
    assert (healed(4), healed.stats.cache_hits.total()) == (8, 1)

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsaudit.base.compiled import kernel
from oddsaudit.base.errors import RunError
from oddsaudit.base.files import DamagedFileError
from oddsaudit.model.game import Key
from oddsaudit.model.registry import parse_identity
from oddsaudit.simulation.blocks import Experiment, Purpose, play
from oddsaudit.simulation.shards import merge, play_shard, read_shard, split, write_shard
from oddsaudit.simulation.tally import Sums, Tally
from oddsaudit.simulation.words import bits_from, fill, next_word

DREIDEL = Experiment(parse_identity("dreidel players=3 ante=0.1"), 100_001)


def test_the_kernels_words_are_those_of_numpys_sfc64():
    @kernel
    def draw(words, bits):
        fill(words[:600], bits)
        for i in range(600, len(words)):
            words[i] = next_word(bits)

    words = np.empty(1000, np.uint64)
    draw(words, bits_from(np.random.default_rng(1)))
    numpys = np.random.SFC64(np.random.default_rng(1).bit_generator.random_raw(4))
    assert words.tolist() == numpys.random_raw(1000).tolist()


def test_no_two_blocks_cases_runs_seeds_or_purposes_share_a_stream():
    experiments = [
        DREIDEL,
        replace(DREIDEL, seed=2),
        replace(DREIDEL, run=1),
        replace(DREIDEL, purpose=Purpose.AUDIT),
        replace(DREIDEL, case=parse_identity("dreidel players=3")),
    ]
    blocks = [*range(200), 2**32, 2**32 + 1]
    firsts = {int(bits_from(e.stream(block))[0]) for e in experiments for block in blocks}
    assert len(firsts) == len(experiments) * len(blocks)


def test_a_case_has_the_same_streams_however_it_is_written():
    one, other = map(parse_identity, ["old_maid cards=5", "old_maid players=2 pairs=2e0 first=1"])
    assert one == other
    assert play(Experiment(one, 1000)) == play(Experiment(other, 1000))


@given(st.integers(1, 10**9), st.sampled_from(["old_maid pairs=25", "old_maid pairs=4000"]))
def test_the_blocks_hold_every_game_once(trials, name):
    experiment = Experiment(parse_identity(name), trials)
    blocks = experiment.blocks
    assert experiment.games_before(0) == 0
    assert experiment.games_before(len(blocks)) == trials
    assert all(
        0 < experiment.games_in(b) <= experiment.block_size for b in [*blocks[:30], blocks[-1]]
    )


def segments(parts):
    return [s for blocks in split(DREIDEL.blocks, parts) for s in play_shard(DREIDEL, blocks)]


@pytest.mark.parametrize("parts", [2, 3, 100])
def test_sharding_changes_no_digit(parts):
    assert merge(DREIDEL, segments(parts)) == merge(DREIDEL, segments(1))
    assert sum(merge(DREIDEL, segments(parts)), Tally(0)) == play(DREIDEL)


def test_money_adds_up_without_rounding():
    key = Key("winnings", 1)
    total = sum((Tally(1, sums={key: Sums.of(x, 0)}) for x in (1e16, 1.0, -1e16)), Tally(0))
    assert total.sums[key].total == Fraction(1)


def test_a_merge_refuses_missing_repeated_and_short_blocks():
    whole = segments(1)
    short = whole[0]._replace(tally=replace(whole[0].tally, games=255))
    for broken, cause in (
        (whole[:2] + whole[3:], "block 2 is missing"),
        (whole[:-1], "is missing"),
        (whole[:3] + whole[2:], "block 2 is repeated"),
        ([short, *whole[1:]], "wrong number of games"),
    ):
        with pytest.raises(RunError, match=cause):
            merge(DREIDEL, broken)


def test_a_shard_reads_back_only_intact_and_for_its_own_experiment(tmp_path):
    path = tmp_path / "shard.json"
    write_shard(path, DREIDEL, segments(1))
    assert read_shard(path, DREIDEL) == segments(1)
    with pytest.raises(DamagedFileError):
        read_shard(path, replace(DREIDEL, seed=2))
    intact = path.read_text()
    for damaged in "", intact[:-10], intact.replace('"games":256', '"games":257', 1), "[]":
        path.write_text(damaged)
        with pytest.raises(DamagedFileError):
            read_shard(path, DREIDEL)

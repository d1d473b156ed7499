"""Arrays that are passed from Python are read as their files would be."""

import numpy as np
import pytest

import crtr

LENGTHS = np.array([20, 25, 30, 22, 28, 24, 21, 26])
WALKS = np.random.default_rng(0).normal(size=(8, 30, 3)).cumsum(1) + 20
IS_PADDING = np.repeat((np.arange(30) >= LENGTHS[:, None])[..., None], 3, axis=2)


def checksum_of(data):
    model = crtr.train(data=data, learner="random", width=8, threads=1)
    return model.info["data"]["checksum"]


@pytest.mark.parametrize(
    "padded",
    [
        np.where(IS_PADDING, 0, WALKS),
        np.where(IS_PADDING, np.nan, WALKS),
        np.ma.array(WALKS, mask=IS_PADDING),
    ],
    ids=["zeros", "nan", "mask"],
)
def test_padding_is_not_learnt(padded):
    plain = [walk[:length] for walk, length in zip(WALKS, LENGTHS, strict=True)]
    assert checksum_of(padded) == checksum_of(plain)


def test_a_masked_value_is_not_read():
    with pytest.raises(crtr.Error, match=r"episode 0 has nan at index \[3, 1\]"):
        checksum_of(np.ma.masked_equal(WALKS, WALKS[0, 3, 1]))


def test_time_along_the_first_axis_is_refused():
    with pytest.raises(crtr.Error, match="along the first axis"):
        checksum_of(WALKS.transpose(1, 0, 2))
    checksum_of(list(WALKS.transpose(1, 0, 2)))

import numpy as np
import pytest

from spacy_stance.stats.minhash import near_copy_groups, signature


def words(rng, count):
    return rng.integers(0, 2**32, count, dtype=np.uint64)


@pytest.mark.parametrize("shared", [0, 30, 60, 90])
def test_signatures_estimate_jaccard_similarity(shared):
    rng = np.random.default_rng(0)
    agreements = []
    for _ in range(30):
        first, second = words(rng, 100), words(rng, 100)
        second[:shared] = first[:shared]
        agreements.append((signature(first) == signature(second)).mean())
    common = max(0, shared - 2)
    assert np.mean(agreements) == pytest.approx(common / (2 * 98 - common), abs=0.025)


def test_edited_copies_group_and_texts_that_share_a_sentence_do_not():
    rng = np.random.default_rng(0)
    letters, greeting = [words(rng, 80), words(rng, 5000)], words(rng, 15)
    copies = [np.append(letters[i % 2], words(rng, 10)) for i in range(40)]
    for copy in copies:
        copy[rng.integers(80)] = 0
    others = [np.append(greeting, words(rng, 50)) for _ in range(100)]
    groups = near_copy_groups(copies + others)
    assert len(set(groups[0:40:2])) == len(set(groups[1:40:2])) == 1
    assert len(set(groups)) == 102


def test_no_texts():
    assert near_copy_groups([]).tolist() == []

import pytest

from spacy_stance.tables.codebooks import read_codebook_lines


@pytest.mark.parametrize("separator", [",", ", ", "; ", " | ", "\t"])
def test_a_table_is_not_taken_for_a_plain_list(separator, tmp_path):
    rows = [("side", "reason"), ("favor", "Cleaner air"), ("against", "Shops will close")]
    (tmp_path / "list.csv").write_text("\n".join(map(separator.join, rows)))
    lines = read_codebook_lines(tmp_path / "list.csv")
    assert [(line.cells["side"], line.reason) for line in lines] == rows[1:]


def test_a_plain_list_keeps_its_commas(tmp_path):
    reasons = ["Shops will lose trade, and close", "For this reason, air will be cleaner"]
    (tmp_path / "list.csv").write_text("\n".join(reasons))
    assert [line.reason for line in read_codebook_lines(tmp_path / "list.csv")] == reasons

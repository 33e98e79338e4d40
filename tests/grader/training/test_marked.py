import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader import InputError
from grader.training.marked import read_marked

WORDS = st.lists(st.sampled_from(["a", "the", "cat", "don't", "went"]), max_size=3)


def read(folder, *texts):
    table = folder / "marked.tsv"
    table.write_text("score\ttext\n" + "".join(f"2\t{text}\n" for text in texts))
    return list(read_marked([table]))


def test_marks_become_edits_of_the_words_that_were_said(tmp_path):
    ((answer, edits, amended),) = read(tmp_path, "she [don't>doesn't] like [the>] tea from [>the] market")
    assert answer.text == "she don't like the tea from market"
    assert amended == "she doesn't like tea from the market"
    assert [(edit.start, edit.end, edit.suggestion) for edit in edits] == [(1, 2, "doesn't"), (3, 4, ""), (6, 6, "the")]


@given(st.lists(st.tuples(WORDS, WORDS, WORDS), max_size=5))
def test_making_the_edits_gives_the_amended_text(tmp_path_factory, parts):
    text = "well " + " ".join(f"{' '.join(plain)} [{' '.join(said)}>{' '.join(right)}]" for plain, said, right in parts)
    ((answer, edits, amended),) = read(tmp_path_factory.mktemp("marked"), text)
    words = answer.text.split()
    for edit in reversed(edits):
        words[edit.start : edit.end] = edit.suggestion.split()
    assert " ".join(words) == amended


@pytest.mark.parametrize("text", ["he [go goes] home", "he [go>goes home", "he go>goes home", "he [[go>goes]] home"])
def test_a_broken_mark_is_refused_with_its_row(tmp_path, text):
    with pytest.raises(InputError, match=r"row 3: a stray"):
        read(tmp_path, "fine", text)

import pytest
from reader_support import contents

from core.data.reader import ReadOptions, read_file
from core.errors import AmbiguousInputError
from core.text.messages import say

PEOPLE = "name,h\nAnn,160\nBob,171\nCy,185\n"


def read(text, **options):
    reading = read_file(text.encode(), ReadOptions(**options))
    return contents(reading)["h"], tuple(map(say, reading.table.notes))


@pytest.mark.parametrize(
    "text",
    [
        "id,h\n1,160\n2,171\n3,185\nAverage,172\nSD,12.5\nMedian,171\nn,3\n",
        "id,h\n1,160\n2,171\n3,185\nn,3\nMax,185\nMin,160\nRange,25\nMode,NA\n",
        "id,h\n2024-01-01,160\n2024-01-02,171\n2024-01-03,185\nMax,185\n",
        "id;h\n1;160\n2;171\nZwischensumme;331\n3;185\nZwischensumme;185\nGesamt;516\n",
        "id,name,h\n1,Ann,160\n2,Bob,171\n3,Cy,185\n,Average,172\n,Std. Dev.,12.53\n",
        "name;h\nAnn;160\nBob;171\nCy;185\nMittelwert;172,0\nStandardabweichung;12,53\n",
        "name;h\nAnn;160\nBob;171\nZwischensumme;8\nCy;185\n",
        "name,h\nAnn,160\nBob,171\nSubtotal A,331\nCy,185\nSubtotal B,185\n",
        "g,h\nA,160\nA,171\nA Total,331\nB,185\nB Total,185\nGrand Total,516\n",
        "g,name,h\nA,Ann,160\nA,Bob,171\nA,Total,331\nB,Cy,185\nB,Total,185\n",
        "name,h\nAnn,160\nBob,171\nAverage,165.5\nCy,185\n",
        "name,h\nTotal,516\nAnn,160\nBob,171\nCy,185\n",
        "h,name\n160,Ann\n171,Bob\n185,Cy\n172,Mean\n",
        "h\n160\n171\n185\nAverage\n172\n",
        PEOPLE + "Average,172\n",
        PEOPLE + "All,172\n",
        PEOPLE + "Average,172\nSD,12.5\nMedian,171\nn,3\n",
        PEOPLE + "Min,160\nMax,185\n",
        PEOPLE + "n,3\nMEAN,172\n",
        PEOPLE + "SD,10.2\n",
        PEOPLE + "Mean height (cm),172\n",
        PEOPLE + "Median,170\n",
        PEOPLE + "平均,172\n",
        PEOPLE + "Average,172\nSource: the lab\n",
    ],
)
def test_summaries_are_left_out_with_a_note(text):
    values, notes = read(text)
    assert values == [160, 171, 185]
    assert notes and all("left out" in note for note in notes)


@pytest.mark.parametrize(
    ("text", "suspects"),
    [
        (PEOPLE + "Max,185\n", [185]),
        (PEOPLE + ",172\n", [172]),
        (PEOPLE + "Overall,170.4\n", [170.4]),
        (PEOPLE + "The class,516\n", [516]),
        ("rating,h\ngood,160\npoor,171\nfair,185\naverage,172\n", [172]),
        ("g,h\nA,160\nA,171\n,331\nB,185\n", [331]),
        ("g,h\nA,160\nA,171\n,331\nB,185\n,185\n", [331, 185]),
    ],
)
def test_a_row_whose_numbers_fit_a_summary_is_a_question(text, suspects):
    with pytest.raises(AmbiguousInputError) as asked:
        read(text)
    assert asked.value.option == "doubtful"
    assert read(text, doubtful="drop")[0] == [160, 171, 185]
    assert sorted(read(text, doubtful="keep")[0]) == sorted([160, 171, 185, *suspects])


def test_a_mean_under_each_group():
    values, notes = read("g,h\nA,1\nA,2\nAverage,1.5\nB,4\nB,8\nAverage,6\n")
    assert values == [1, 2, 4, 8] and len(notes) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PEOPLE + "Max,150\n", [160, 171, 185, 150]),
        ("name,h\nAnn,5\nAverage,9\nBob,2\n", [5, 9, 2]),
        ("state,h\nNY,5\nND,7\nSD,6\n", [5, 7, 6]),
        ("eclipse,h\ntotal,7\npartial,3\ntotal,5\npartial,2\n", [7, 3, 5, 2]),
        ("method,h\nknn,3\nmean,9\nforest,2\n", [3, 9, 2]),
    ],
)
def test_a_row_with_only_the_label_of_a_summary_is_kept_with_a_note(text, expected):
    values, (note,) = read(text)
    assert values == expected and "Remove" in note


@pytest.mark.parametrize(
    "text",
    [
        "name,h\nAnn,5\nMax,9\nMin,7\nBob,2\n",
        "film,h\nUp,5\nTotal Recall,9\nMean Girls,7\nJaws,2\n",
        "answer,h\nY,5\nY,9\nY,7\nN,2\n",
        "id,rating,h\n1,good,5\n2,average,9\n3,poor,7\n4,average,2\n",
        "statistic,h\nmin,5\nmax,9\nmean,7\nsd,2\n",
    ],
)
def test_labels_that_only_sound_like_summaries(text):
    assert read(text) == ([5, 9, 7, 2], ())


def test_a_person_called_max_above_the_average():
    assert read(PEOPLE + "Max,150\nAverage,166.5\n")[0] == [160, 171, 185, 150]
    assert read(PEOPLE + "Max,185\nAverage,175.25\n")[0] == [160, 171, 185, 185]

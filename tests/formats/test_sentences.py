import gzip
import json
import pickle
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deixis import InputError, InputWarning
from deixis.formats.sentences import plain_pickle
from deixis.formats.sentences.fields import chosen_fields
from deixis.formats.sentences.reader import read_sentences
from deixis.text import decoding


@pytest.fixture
def read(tmp_path):
    def read(name, content, fields=None, encoding=None):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return decoding(encoding).run(list, read_sentences(path, chosen_fields(fields)))

    return read


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


ROW = {"scene": "7", "target": "3", "text": "the left cup"}
REFERENCE = {"ref_id": 0, "ann_id": 3, "image_id": 7, "sentences": [{"raw": "the left cup", "sent": "x"}]}
SAME_SENTENCE = {
    "a.jsonl": lines(ROW),
    "a.json": json.dumps([ROW], indent=2),
    "lines.json": lines(ROW) + "\n",
    "wrapped.json": json.dumps({"version": 1, "tags": ["a"], "rows": [ROW]}),
    "a.jsonl.gz": gzip.compress(lines(ROW).encode()),
    "pandas.jsonl": '{"Image ID": 7.0, "ann_id": 3.0, "bbox": NaN, "Referring Expression": " the left cup"}',
    "scanrefer.json": json.dumps(
        [{"scene_id": 7, "object_id": 3, "ann_id": 0, "description": "the left cup"}]
    ),
    "a.csv": "scene,target,text\n7,3,the left cup",
    "excel.csv": "\ufeffsep=;\r\nOur sentences;;\r\n;;\r\nSentence;Scene ID;Object ID;\r\n"
    "the left cup;7;3;\r\n;;\r\n",
    "tabs.txt": '\tutterance\tscan_id\ttarget_id\r0\t"the left cup"\t7\t3.0\r',
    "listed.csv": "image_id,ann_id,sentences\n7,3,['the left cup']",
    "refs(unc).p": pickle.dumps([REFERENCE], 2),
}


@pytest.mark.parametrize("name", SAME_SENTENCE)
def test_every_layout_gives_the_same_sentence(name, read):
    (one,) = read(name, SAME_SENTENCE[name])
    assert (one.scene, one.targets, one.text, one.boxes, one.fault) == ("7", ["3"], "the left cup", [], None)


@pytest.mark.parametrize(
    ("header", "cells", "forms", "size"),
    [
        ("x1;y1;x2;y2;width;height", "1,5;2;30;1.040,25;640;480", ("xyxy",), (640, 480)),
        ("xmin;ymin;width;height", "1,5;2;30;1040,25", ("xywh",), None),
        ("x;y;w;h;width;height", "1.5;2;30;1040.25;640;480", ("xywh", "cxcywh"), (640, 480)),
        ("bbox", "[1.5, 2, 30, 1040.25]", (), None),
        ("bbox", "[np.float32(1.5) 2. 3e1 1040.25]", (), None),
        ("bbox", '"1,5; 2; 30; 1040,25"', (), None),
    ],
)
def test_boxes_in_a_table(header, cells, forms, size, read):
    (one,) = read("a.csv", f"image;text;{header}\na.jpg;cup;{cells}")
    assert (one.image, one.boxes, one.forms, one.size) == ("a.jpg", [(1.5, 2, 30, 1040.25)], forms, size)


def test_a_row_that_cannot_be_used_is_kept_with_its_fault(read):
    rows = [
        ROW | {"text": " "},
        ROW | {"target": None},
        ROW | {"box": [1, 2, 3]},
        ROW | {"text": "a" * 10_001},
    ]
    found = read("a.jsonl", lines(ROW, *rows, 5) + '{"scene": "7", "te\n' + lines(ROW))
    assert [(one.place, (one.fault or "")[:24]) for one in found] == [
        ("line 1", ""),
        ("line 2", "has no sentence"),
        ("line 3", "says neither by an id no"),
        ("line 4", "its box must be 4 number"),
        ("line 5", "has 10,001 characters, b"),
        ("line 6", "isn't a row with fields"),
        ("line 7", "isn't valid JSON: invali"),
        ("line 8", ""),
    ]


def test_records_without_a_sentence_are_counted(read):
    with pytest.warns(InputWarning, match="records without a sentence, passed over: 1"):
        assert len(read("a.jsonl", lines(ROW | {"text": None, "status": "impossible"}, ROW))) == 1


def test_odvg_has_a_sentence_for_each_phrase(read):
    regions = [
        {"bbox": [0, 0, 5, 5], "phrase": "a man"},
        {"bbox": [[1, 1, 2, 2], [3, 3, 4, 4]], "phrase": "two dogs"},
    ]
    row = {"filename": "a.jpg", "width": 9, "height": 8, "grounding": {"caption": "c", "regions": regions}}
    assert [(one.text, one.boxes, one.size) for one in read("a.json", lines(row))] == [
        ("a man", [(0, 0, 5, 5)], (9, 8)),
        ("two dogs", [(1, 1, 2, 2), (3, 3, 4, 4)], (9, 8)),
    ]


def test_the_users_own_names_and_encoding(read):
    content = "text,words,thing,scene\nnote,la tasse à gauche,3,7".encode("cp1252")
    (one,) = read("a.csv", content, "text=Words, target=thing", "cp1252")
    assert (one.text, one.targets) == ("la tasse à gauche", ["3"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "the file is empty"),
        ("a.csv", "scene,target,text\n", "holds no sentences"),
        ("a.csv", "scene,target,words\n7,3,cup", "--fields text=NAME .its fields: scene, target, words"),
        ("a.csv", "scene,target,text,text\n7,3,cup,mug", "two columns are named 'text'"),
        ("a.csv", "scene,target,text\n7,3,cup, left", "line 2 has 4 cells"),
        ("a.csv", 'scene,target,text\n7,3,"cup\n7,4,mug\n7,5,a 5" nail', "line 2: the quote before 'cup'"),
        ("a.csv", "scene,target,text\n7,3,café".encode("cp1252"), "--sentence-encoding"),
        ("a.csv", "scene,target,text\n7,3,cup".encode("utf-16"), "--sentence-encoding"),
        ("a.jsonl", lines({"scene": 7, "text": "cup"}), "line 1: no field says which object"),
        ("a.json", json.dumps([ROW, ROW])[:-9], "cut off"),
        ("a.json", '{"images": [{"id": 1}]}', "holds no list of rows with a sentence"),
        ("a.xlsx", b"PK\3\4", "save its sheet as CSV"),
        ("a.parquet", b"PAR1 and no more", "isn't valid Parquet"),
        ("a.p", pickle.dumps({"a": 1}), "not of a list"),
        ("a.p", pickle.dumps([REFERENCE])[:-5], "cut off or damaged"),
        ("a.p", b"\x80\x04]\x8d" + b"\xff" * 7 + b"\x0f", "cut off or damaged"),
        ("a.p", pickle.dumps([REFERENCE | {"sentences": ["cup"] * 999}] * 999), "repeats its sentences"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(name, content, message, read):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(name, content)


def test_refcocos_folder_gives_each_reference_its_picture_and_box(tmp_path):
    instances = {
        "images": [{"id": 7, "file_name": "a.jpg"}],
        "annotations": [{"id": 3, "bbox": [1, 2, 3, 4]}],
    }
    (tmp_path / "instances.json").write_text(json.dumps(instances))
    (tmp_path / "refs(umd).p").write_bytes(pickle.dumps([REFERENCE | {"file_name": "a_0.jpg"}], 0))
    (one,) = read_sentences(tmp_path)
    assert (one.scene, one.image, one.targets, one.boxes) == ("7", "a.jpg", ["3"], [(1, 2, 3, 4)])


PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner, max_size=4),
    max_leaves=8,
)


@given(st.lists(PLAIN, max_size=4), st.integers(0, 5))
def test_plain_pickles_read_as_pickle_reads_them(tmp_path, values, protocol):
    (tmp_path / "a.p").write_bytes(pickle.dumps(values * 2, protocol))
    assert list(plain_pickle.members(tmp_path / "a.p")) == values * 2


# As cPickle of Python 2.7.18 wrote them, in protocols 0 and 2.
PYTHON_2 = [
    b"(lp1\n(dp2\nS'image_id'\np3\nL1L\nsS'no_target'\np4\nI00\nsS'sen"
    b"tences'\np5\n(lp6\n(dp7\nS'raw'\np8\nS'caf\\xc3\\xa9 \"cup\\'s\"\\n'"
    b"\np9\nsS'sent_id'\np10\nI0\nsa(dp11\ng8\nVcaf\xe9\np12\nsg10\nI1\nsasS"
    b"'ann_id'\np13\nI1099511627776\nsS'ref_id'\np14\nI7\nsa.",
    b"\x80\x02]q\x01}q\x02(U\x08image_idq\x03\x8a\x01\x01U\tno_targetq\x04\x89U\tsentencesq\x05]q\x06(}"
    b'q\x07(U\x03rawq\x08U\x0ecaf\xc3\xa9 "cup\'s"\nq\tU\x07sent_idq\nK\x00u}q\x0b(h\x08X\x05\x00\x00\x00caf'
    b"\xc3\xa9q\x0ch\nK\x01ueU\x06ann_idq\rI1099511627776\nU\x06ref_idq\x0eK\x07ua.",
]


@pytest.mark.parametrize("content", PYTHON_2, ids=["text", "binary"])
def test_python_2s_pickles(content, read):
    found = read("refs(unc).p", content)
    assert [(one.scene, one.targets, one.text) for one in found] == [
        ("1", [str(2**40)], 'café "cup\'s"'),
        ("1", [str(2**40)], "café"),
    ]


@pytest.mark.parametrize("protocol", range(6))
def test_a_pickle_is_never_run(protocol, tmp_path, read):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    with pytest.raises(InputError, match="more than plain data"):
        read("refs(unc).p", pickle.dumps([REFERENCE, Touch()], protocol))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("content", [b"(lPid\na.", b"]K\1Qa.", b"]\x82\1a.", b"](ios\nstat\na."])
def test_persistent_ids_and_other_lookups_are_refused(content, read):
    with pytest.raises(InputError, match="more than plain data"):
        read("a.p", content)


def test_a_pickle_is_read_in_flat_memory(tmp_path):
    def peak(count):
        references = [{"sentences": [f"cup {number}" * 20]} for number in range(count)]
        (tmp_path / "a.p").write_bytes(pickle.dumps(references, 0))
        tracemalloc.start()
        assert sum(1 for _ in plain_pickle.members(tmp_path / "a.p")) == count
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(1500) < 1.2 * peak(100)

import gzip
import io
import json
import os
import random
import re
import tempfile
import threading

import pytest
from formats.samples import AS_READ, FOLDERS, KINDS, ONE_FILE, files, written

from deixis import InputError, InputWarning, load
from deixis.formats import json_stream
from deixis.formats.files import read_json
from deixis.formats.json_stream import JsonStream
from deixis.formats.opening import open_input

pytestmark = pytest.mark.filterwarnings("ignore::deixis.InputWarning")


def packed(contents):
    return {f"{name}.gz": gzip.compress(text.encode()) for name, text in contents.items()}


@pytest.fixture
def pipe(monkeypatch):
    return lambda content: monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))


@pytest.mark.parametrize("kind", AS_READ)
def test_the_first_scene_comes_before_the_rest_is_read(write, kind):
    path, _ = written(write, kind, files(kind, 3000))
    reading = open_input(path)
    scenes = iter(reading)
    assert next(scenes).id == "0"
    assert 0 < reading.fraction() < 0.1
    os.truncate(path, path.stat().st_size - 5)
    with pytest.raises(InputError, match=r"cut off|isn't valid XML"):
        list(scenes)


def test_detection_stops_once_it_knows(write):
    path, _ = written(write, "coco", files("coco", 3000))
    os.truncate(path, path.stat().st_size // 2)
    assert open_input(path).format == "coco"


@pytest.mark.parametrize("kind", KINDS)
def test_the_fraction_rises_to_one(write, kind):
    path, options = written(write, kind, files(kind, 10))
    reading = open_input(path, **options)
    assert reading.fraction() is None
    fractions = [reading.fraction() or 0 for _ in reading]
    assert (len(fractions), fractions, reading.fraction()) == (10, sorted(fractions), 1)
    with pytest.raises(RuntimeError, match="only once"):
        iter(reading)


@pytest.mark.parametrize("kind", KINDS)
def test_the_fingerprint_follows_the_content_of_every_file(write, kind):
    def fingerprint(folder, contents):
        path, options = written(write, kind, {f"{folder}/{name}": text for name, text in contents.items()})
        return open_input(path, **options).fingerprint()

    contents = files(kind, 2)
    original = fingerprint("here", contents)
    assert fingerprint("there", contents) == original
    for name, text in contents.items():
        assert fingerprint("there", contents | {name: text + "\n"}) != original


@pytest.mark.parametrize("kind", KINDS)
def test_bad_scenes_are_passed_over_only_if_asked(write, kind, refusal):
    path, options = written(write, kind, files(kind, 4, spoiled=[0, 2]))
    message = refusal(path, **options)
    reading = open_input(path, skip_invalid=True, **options)
    with pytest.warns(InputWarning) as caught:
        assert [(scene.id[-1], len(scene.objects)) for scene in reading] == [("1", 2), ("3", 2)]
    assert (len(reading.invalid), reading.invalid[0]) == (2, message)
    assert [str(warning.message) for warning in caught][:2] == [
        f"passed over {why}" for why in reading.invalid
    ]


@pytest.mark.parametrize("kind", ["bare list", "own json", "gqa", "coco", "cvat"])
def test_a_spoiled_file_is_an_error_all_the_same(write, kind):
    ((name, text),) = files(kind, 4).items()
    for path in (write(name, text[:-20]), write(f"folder/{name}", text[:-20]).parent):
        with pytest.raises(InputError, match=r"cut off|isn't valid XML"):
            list(load(path, skip_invalid=True))


def test_skipping_lines_and_repeated_ids(write):
    lines = [
        b'{"objects": []}',
        b'{"objects": [{"name": "\xff"}]}',
        b'{"id": 0, "objects": []}',
        b'{"objects":[]}',
    ]
    reading = open_input(write("a.jsonl", b"\r".join([*lines, b'{"obj'])), skip_invalid=True)
    assert [scene.id for scene in reading] == ["0", "3"]
    causes = ["line 2: isn't UTF-8", "two scenes have the id '0'", "line 5: the JSON stops"]
    assert [cause in message for cause, message in zip(causes, reading.invalid, strict=True)] == [True] * 3
    with pytest.raises(InputError, match="holds no valid scenes"):
        list(load(write("b.jsonl", "1\n2"), skip_invalid=True))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("yolo", "mot")])
def test_gzip(write, kind):
    contents = files(kind, 3)
    path, options = written(write, kind, {f"plain/{name}": text for name, text in contents.items()})
    packed_path, packed_options = written(write, kind, packed({f"gz/{n}": t for n, t in contents.items()}))
    assert list(load(packed_path, **packed_options)) == list(load(path, **options))
    assert packed_path.is_dir() == (kind in FOLDERS)


def test_broken_gzip(write, refusal):
    assert "gzip data stops before its end" in refusal(write("a.json.gz", gzip.compress(b"[{}]")[:-6]))
    assert "isn't valid gzip" in refusal(write("a.csv.gz", "label,x,y,w,h"))


@pytest.mark.parametrize("kind", ONE_FILE)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(write, pipe, kind, pack):
    path, _ = written(write, kind, files(kind, 3))
    pipe(pack(path.read_bytes()))
    assert list(load("-")) == list(load(path))


def test_standard_input_is_named_and_leaves_no_copy(pipe, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    pipe(files("own lines", 2)["a.jsonl"].encode())
    assert len(list(load("-"))) == 2
    assert not list(tmp_path.iterdir())
    pipe(b"")
    with pytest.raises(InputError, match=r"^standard input: the file is empty"):
        load("-")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    threading.Thread(target=path.write_text, args=[files("gqa", 2)["a.json"]], daemon=True).start()
    assert [scene.id for scene in load(path)] == ["0", "1"]


def walked(stream):
    if stream.peek() == b"[":
        return [json.loads(bytes(member)) for member in stream.members()]
    if stream.peek() == b"{":
        return {key: walked(stream) for key in stream.fields()}
    return json.loads(stream.value())


def streamed(path):
    with JsonStream(path) as stream:
        value = walked(stream)
        stream.finish()
        return value


@pytest.mark.parametrize("chunk", [3, 17, 100, 10_000])
def test_a_stream_agrees_with_a_whole_parse_wherever_its_buffer_ends(write, monkeypatch, chunk):
    def outcome(parse):
        try:
            return parse(path)
        except InputError as error:
            return re.findall(r"cut off|line \d+", str(error))

    monkeypatch.setattr(json_stream, "CHUNK", chunk)
    member = {"id": -12.5e3, "inner": [{"id": 1}, {"id": 2}], "text": '],{"id": \N{GRINNING FACE}'}
    text = json.dumps({"a": [member] * 4, "b": [{"id": True}, 123456, None], "c": 1234}, indent=1)
    assert streamed(write("a.json", "\ufeff" + text)) == json.loads(text)
    generator = random.Random(chunk)
    for _ in range(100):
        cut = generator.randrange(1, len(text))
        if (
            "\\u" not in text[max(0, cut - 6) : cut + 2]
        ):  # an escape is judged only when its string is decoded
            path = write("a.json", generator.choice([text[:cut], f"{text[:cut]},{text[cut:]}"]))
            assert outcome(streamed) == outcome(lambda path: read_json(path, object))

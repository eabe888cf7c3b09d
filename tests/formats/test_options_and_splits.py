"""--columns and --encoding, repeated rows, splits, and inputs that yield nothing."""

import json

import pytest
from formats.samples import KINDS, files, written

import deixis
from deixis.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::deixis.InputWarning")
CUPS = [("cup", (20, 10, 60, 40)), ("cup", (100, 10, 140, 40))]
ROWS = "a.png,20,10,60,40,cup\na.png,100,10,140,40,cup\n"
COLUMNS = "image,xmin,ymin,xmax,ymax,label"


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (ROWS, COLUMNS),
        ("cup;a.png;20,0;10;60;40\ncup;a.png;100;10;140;40,0", "label,image,xmin,ymin,xmax,ymax"),
        (ROWS.replace(",", " "), COLUMNS),
        (f"Bild,links,oben,rechts,unten,Art\n{ROWS}", COLUMNS),
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_the_columns_that_the_refusal_suggests(text, columns, name, write, read, refusal, boxes):
    path = write(name, text)
    for given in (path, path.parent):
        assert f"--columns {columns} " in refusal(given)
        assert list(map(boxes, read(given, columns=columns)[0])) == [CUPS]


def test_columns_that_do_not_fit(write, read, refusal, boxes):
    path = write("a.csv", ROWS)
    assert "names no box" in refusal(path, columns="image,label")
    assert "no row has numbers where" in refusal(path, columns="image,label,xmin,ymin,xmax,ymax")
    assert "6 cells, but --columns has 5" in refusal(path, columns="label,xmin,ymin,xmax,ymax")
    assert "line 1: xmin must be a number" in refusal(
        write("b.csv", ROWS.replace("20", "2O")), columns=COLUMNS
    )
    [scene], warning = read(path, columns=["-", "x1", "y1", "x2", "y2", "name"])
    assert (boxes(scene), "understood" in warning) == (CUPS, False)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("kind", [kind for kind in KINDS if "own" not in kind])
def test_an_encoding_is_asked_for_and_then_used(kind, encoding, write, refusal):
    contents = {
        name: text.replace("cup", "café")
        .replace("cube", "café")
        .replace("car", "café")
        .replace("ship", "café")
        for name, text in files(kind, 2).items()
    }
    plain, options = written(write, kind, {f"plain/{name}": text for name, text in contents.items()})
    expected = [scene.objects for scene in deixis.load(plain, **options)]
    path, options = written(
        write, kind, {f"as/{name}": text.encode(encoding) for name, text in contents.items()}
    )
    assert [scene.objects for scene in deixis.load(path, encoding=encoding, **options)] == expected
    if not (encoding == "utf-16" and kind in ("cvat", "cvat video", "voc")):  # XML's own mark says so
        assert "--encoding" in refusal(path, **options)


def test_an_encoding_holds_for_its_own_input_only(write, refusal):
    text = f"{COLUMNS}\na.png,1,1,9,9,thé\nb.png,1,1,9,9,thé\n"
    old, new = write("old.csv", text.encode("cp1252")), write("new.csv", text)
    for scene in deixis.load(old, encoding="cp1252"):
        assert scene.objects == next(deixis.load(new)).objects
    assert "isn't ascii text" in refusal(old, encoding="ascii")
    for name in ("klingon", "hex", "rot13"):
        with pytest.raises(deixis.InputError, match="there is no encoding"):
            deixis.load(old, encoding=name)


def test_every_command_takes_the_options(write, tmp_path, capfd):
    table, records = write("a.csv", ROWS.replace("cup", "café").encode("cp1252")), tmp_path / "out.jsonl"
    for words in (
        ["describe", table, "-o", records, "--jobs", 1],
        ["check", records, "--scenes", table],
        ["export", records, "--scenes", table, "--to", "csv", "-o", tmp_path / "out.csv"],
        ["resolve", table, "the left café"],
    ):
        with pytest.raises(SystemExit) as ended:
            main([*map(str, words), "--columns", COLUMNS, "--encoding", "cp1252"])
        assert ended.value.code == 0, capfd.readouterr().err
    assert "object 0  café" in capfd.readouterr().out


def test_a_repeated_row_is_one_object_and_the_others_keep_their_ids(write, read):
    write("classes.txt", "cup")
    for path in (
        write("a.csv", f"{COLUMNS}\na.png,20.0,10,60,40,cup\n{ROWS}"),
        write("a.txt", "0 .2 .2 .1 .1\n0 0.20 .2 .1 .1\n0 .7 .2 .1 .1"),
    ):
        [scene], warning = read(path)
        assert [member.id for member in scene.objects] == ["0", "2"]
        assert "repeated rows, read as one object: 1" in warning
    [twins], _ = read(write("b.csv", "id,label,x,y,w,h\n1,cup,2,2,9,9\n2,cup,2,2,9,9"))
    assert len(twins.objects) == 2


def coco(*names):
    return {
        "images": [{"id": name, "file_name": name} for name in names],
        "categories": [],
        "annotations": [],
    }


@pytest.mark.parametrize(
    ("name", "image", "split"),
    [
        ("annotations/instances_val2017.json", "train2017/a.jpg", "val"),
        ("valid/_annotations.coco.json", "a.jpg", "val"),
        ("Training/annotations/all.json", "a.jpg", "train"),
        ("all.json", "images/test/a.jpg", "test"),
        ("train_and_val.json", "val/a.jpg", "val"),
        ("train/my project/all.json", "a.jpg", None),
        ("model train sets/latest.json", "test.jpg", None),
    ],
)
def test_the_split_in_a_name(name, image, split, write, read):
    assert read(write(name, coco(image)))[0][0].split == split


def test_the_lists_of_voc(write, read):
    for id in ("a", "test_b", "c"):
        folder = write(f"Annotations/{id}.xml", "<annotation/>").parent
    for name, text in {"trainval": "a\nc", "val": "a\r\n", "cat_test": "test_b  1\nc -1"}.items():
        write(f"ImageSets/Main/{name}.txt", text)
    for given in (folder, folder.parent):
        assert {each.id: each.split for each in read(given)[0]} == {
            "a": "val",
            "c": "trainval",
            "test_b": None,
        }


def test_no_split_of_yolo_is_dropped_in_silence(write, read):
    for folder in ("one", "two", "three", "four"):
        write(f"labels/{folder}/{folder}.txt", "0 .5 .5 .2 .2")
    config = write(
        "data.yaml", "train: images/one\nvalidation: images/two\nholdout: images/three\nnames: [cup]"
    )
    for given in (config, config.parent):
        scenes, warning = read(given)
        assert {each.id: each.split for each in scenes} == {"one": "train", "two": "val", "three": "holdout"}
        assert "in no split of data.yaml, left out: 1 (labels/four" in warning


def test_a_cvat_project(write, picture, read):
    tasks = "<task><id>3</id><mode>interpolation</mode><source>road.mp4</source><subset>night</subset></task>"
    box = 'label="cup" xtl="1" ytl="2" xbr="30" ybr="40"'
    images = [
        f'<image id="0" name="a.png" subset="{subset}" task_id="{task}"><box {box}/></image>'
        for task, subset in ((1, "Train"), (2, "Validation"), (4, "Validation"), (5, "default"))
    ]
    track = f'<track id="0" label="cup" task_id="3"><box frame="0" {box}/></track>'
    paths = [str(picture(f"images/{subset}/a.png")) for subset in ("Train", "Validation")]
    text = f"<annotations><meta><project><tasks>{tasks}</tasks></project></meta>{''.join(images)}{track}"
    scenes, warning = read(write("annotations.xml", f"{text}</annotations>").parent)
    assert [(each.id, each.split, each.video) for each in scenes] == [
        ("0", "train", None),
        ("annotations/0", "val", None),
        ("annotations/Validation/0", "val", None),
        ("annotations/default/0", None, None),
        ("annotations/night/0", "night", "road.mp4"),
    ]
    assert ([each.image_path for each in scenes[:2]], warning) == (paths, "")


def test_a_tables_frames_belong_to_their_videos_and_are_saved_so(write, read, tmp_path):
    scenes, _ = read(
        write("a.csv", "video,frame,split,label,x,y,w,h\nv,1,Train,cup,2,2,9,9\nw,1,test,cup,2,2,9,9")
    )
    assert [(each.id, each.split, each.video) for each in scenes] == [
        ("1", "train", "v"),
        ("w/1", "test", "w"),
    ]
    deixis.save(scenes, path := tmp_path / "saved.json")
    assert (read(path)[0], json.loads(path.read_text())[0]["deixis"]) == (scenes, 2)


def test_an_input_without_objects_says_why(write, read, refusal, picture):
    assert "`annotations` is empty or missing" in read(write("a.json", coco("a.jpg")))[1]
    assert "no <object>" in read(write("a.xml", "<annotation><item/></annotation>"))[1]
    assert "no row below the header" in refusal(write("a.csv", COLUMNS))
    write("two/a.csv", f"{COLUMNS}\n{ROWS}")
    assert "files that yield no scene: 1 (val.csv)" in read(write("two/val.csv", COLUMNS).parent)[1]
    assert "unpack it" in refusal(write("export.zip", b"PK"))
    picture("odd/a.png")
    assert "notes.json fits none" in refusal(write("odd/notes.json", {"boxes": []}).parent)

"""An export's pictures open, and show what the boxes say."""

import csv
import io
import json
from pathlib import Path

import pytest
from msgspec.structs import replace
from PIL import Image
from pyarrow import parquet

import deixis
from deixis.exports import export
from deixis.report import draw, report

pytestmark = pytest.mark.filterwarnings("ignore::deixis.InputWarning")

ROW = "0 .5 .5 .2 .4"
VOC = (
    "<annotation><filename>IMG_1.png</filename><object><name>cup</name>"
    "<bndbox><xmin>8</xmin><ymin>3</ymin><xmax>12</xmax><ymax>7</ymax></bndbox></object></annotation>"
)


def coco(box=(8, 3, 4, 4), **image):
    label = {"id": 1, "image_id": 7, "category_id": 1, "bbox": box}
    return json.dumps(
        {"images": [{"id": 7, **image}], "categories": [{"id": 1, "name": "cup"}], "annotations": [label]}
    )


# The files, what is named as the input, the picture, and the name that release 0.1.0 gave it in records.
LAYOUTS = {
    "roboflow": (
        {"data.yaml": "val: ../valid/images\nnames: [cup]", "valid/labels/a.txt": ROW},
        *("", "valid/images/a.png", "a.png"),
    ),
    "yolo": ({"classes.txt": "cup", "labels/val/a.txt": ROW}, "labels/val", "images/val/a.png", "a.png"),
    "lvis": (
        {"lvis_v1_val.json": coco(coco_url="http://example.org/train2017/007.png")},
        *("lvis_v1_val.json", "train2017/007.png", "007.png"),
    ),
    "coco": (
        {"annotations/instances_val.json": coco(file_name="a.png")},
        *("annotations/instances_val.json", "val/a.png", "a.png"),
    ),
    "voc": ({"Annotations/a.xml": VOC}, "", "JPEGImages/a.png", "IMG_1.png"),
}


def make(folder, files, picture):
    for name, content in {**files, picture: ""}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    Image.new("RGB", (20, 10)).save(folder / picture)


def names_in(to, path):
    if to == "csv":
        return [row["image"] for row in csv.DictReader(path.read_text().splitlines())]
    if to == "parquet":
        return parquet.read_table(path)["file_name"].to_pylist()
    content = json.loads((path / "instances.json" if to == "refcoco" else path).read_text())
    if to in ("mdetr", "refcoco"):
        return [image["file_name"] for image in content["images"]]
    return content.get("images") or [content.get("filename") or content["image"]]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_paths_open_from_the_data_sets_folder(layout, described, tmp_path):
    files, named, picture, released_name = LAYOUTS[layout]
    make(folder := tmp_path / "set", files, picture)
    records = described(folder / named)[1]
    released = [replace(record, image=released_name) for record in records]
    for to in sorted({*deixis.exports.TARGETS} - {"scanrefer", "referit3d"}):  # these name no pictures
        for given in (records, released):
            export(
                given, tmp_path / to, to=to, scenes=folder / named, model="internvl" if to == "chat" else None
            )
            assert names_in(to, tmp_path / to) == [str(folder / picture) if to == "swift" else picture]
    assert report(released, tmp_path / "a.html", scenes=folder / named) == 1


def test_missing_pictures(described, tmp_path):
    sized = VOC.replace("<object>", "<size><width>20</width><height>10</height></size><object>")
    make(tmp_path, {"a.xml": sized, "b.xml": sized}, "a.png")
    records = described(tmp_path)[1]
    done = export(records, tmp_path / "out.jsonl", to="odvg", scenes=tmp_path)
    assert (names_in("odvg", done.files[0]), done.left_out) == (["a.png"], {"whose picture is missing": 1})
    (tmp_path / "a.png").unlink()
    done = export(records, tmp_path / "out.jsonl", to="odvg", scenes=tmp_path)
    assert (done.sentences, done.left_out) == ({"train": 2}, {})
    assert done.notes[-1].startswith("pictures that weren't found")
    assert report(records, tmp_path / "a.html", scenes=tmp_path) == 2


@pytest.mark.parametrize("layout", ["roboflow", "yolo", "lvis"])
def test_a_longer_name_keeps_its_split(layout, described, tmp_path):
    files, named, picture, released_name = LAYOUTS[layout]
    make(tmp_path, files, picture)
    [record] = described(tmp_path / named)[1]
    assert record.image == picture

    def splits(image):
        given = [replace(record, image=image)]
        options = {"to": "csv", "split": "a=50,b=50"}
        return [export(given, tmp_path / "out", seed=seed, **options).sentences for seed in range(12)]

    assert splits(picture) == splits(released_name)


@pytest.mark.parametrize(
    ("size", "box", "advice"),
    [((20, 40), (10, 0, 10, 10), "fit them upright"), ((40, 20), (0, 0, 10, 10), "fit them unturned")],
)
def test_a_turned_picture(size, box, advice, described, tmp_path):
    """The red corner is at the top left as stored, and at the top right once turned."""
    stored, exif = Image.new("RGB", (40, 20), "blue"), Image.Exif()
    stored.paste("red", (0, 0, 10, 10))
    exif[0x0112] = 6
    stored.save(tmp_path / "a.jpg", exif=exif)
    (labels := tmp_path / "a.json").write_text(coco(box, file_name="a.jpg", width=size[0], height=size[1]))
    records = described(labels)[1]
    note = export(records, tmp_path / "a.jsonl", to="odvg", scenes=labels).notes[-1]
    assert (advice in note, note.endswith("1 (a.jpg)")) == (True, True)
    export(records, tmp_path / "a.parquet", to="parquet", scenes=labels)
    [row] = parquet.read_table(tmp_path / "a.parquet").to_pylist()
    inside = Image.open(io.BytesIO(row["image"]["bytes"]))
    assert (inside.size, dict(inside.getexif())) == ((row["width"], row["height"]), {})
    assert inside.getpixel(tuple(row["point"]))[0] > 200


def test_a_stored_path_leads_nothing_private_in(tmp_path):
    Image.new("RGB", (20, 10), "red").save(secret := tmp_path / "secret.png")
    scene = deixis.Scene([deixis.SceneObject("cup", box=(8, 3, 12, 7))], image="a.png", image_path=secret)
    records = deixis.describe_all(scene)

    def shown(scenes):
        export(records, tmp_path / "a.parquet", to="parquet", scenes=scenes)
        report(records, tmp_path / "a.html", scenes=scenes)
        return [
            parquet.read_table(tmp_path / "a.parquet")["image"].null_count == 0,
            "data:image" in (tmp_path / "a.html").read_text(),
            draw(scenes[0], records).getpixel((5, 5)) == (255, 0, 0),
        ]

    assert shown([scene]) == [True] * 3
    deixis.save(scene, tmp_path / "set" / "scenes.json")
    with pytest.warns(deixis.InputWarning, match="outside the data set.*--images") as caught:
        assert shown(list(deixis.load(tmp_path / "set"))) == [False] * 3
    assert len(caught) == 3
    Path(secret).write_text("swordfish")
    assert shown([scene]) == [False] * 3

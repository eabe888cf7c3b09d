"""Labels that release 0.1.0 read still give the scenes that its records speak of."""

import csv
import warnings

import pytest

import deixis
from deixis.exports import export
from deixis.report import report

OPEN_IMAGES = """ImageID,LabelName,XMin,XMax,YMin,YMax
a,/m/01g317,0.1,0.2,0.1,0.9
a,/m/04yx4,0.4,0.5,0.1,0.9
a,/m/zz,0.7,0.8,0.1,0.9
b,/m/0bt9lr,0.1,0.2,0.1,0.9
"""
CUP = '<box label="cup" xtl="1" ytl="2" xbr="30" ybr="40"/>'
ROW = "0 .5 .5 .2 .2"


@pytest.fixture
def open_images(write, picture):
    picture("set/a.png")
    write("set/class-descriptions.csv", "/m/01g317,Person\n/m/04yx4,Man\n/m/0bt9lr,Dog")
    folder = write("set/boxes.csv", OPEN_IMAGES).parent
    with warnings.catch_warnings(action="ignore"):
        return list(deixis.load(folder))


def stored(id, name, text, **fields):
    scene, target, *_ = id.split(":")
    fields = {"status": "unique", "language": "natural"} | fields
    return deixis.Description(id=id, scene=scene, target=target, name=name, text=text, **fields)


@pytest.mark.filterwarnings("ignore:class names that are")
def test_records_that_say_codes_hold_once_the_classes_have_names(open_images, tmp_path):
    man = deixis.description.Landmark("1", "/m/04yx4", box=(80, 10, 100, 90))
    records = [
        stored("a:0", "/m/01g317", "the /m/01g317", box=(20, 10, 40, 90)),
        stored("a:2", "/m/zz", "the /m/zz to the right of the /m/04yx4", landmarks=[man]),
        stored("a:0:n1", "/m/01g317", "the /m/0bt9lr", status="no_target"),
        stored("a:1", "Man", "the rightmost person", box=man.box),
    ]
    assert [verdict.outcome for verdict in deixis.check(records, open_images)] == ["ok"] * 4
    export(records, output := tmp_path / "out.csv", to="csv", scenes=open_images)
    rows = csv.DictReader(output.read_text("utf-8-sig").splitlines())
    assert {row["id"]: row["text"] for row in rows} == {each.id: each.text for each in records}
    report(records, page := tmp_path / "page.html", scenes=open_images)
    assert "to the right of the" in page.read_text("utf-8")
    wrong = stored("a:1", "/m/04yx4", "the /m/01g317")
    assert [verdict.outcome for verdict in deixis.check([wrong], open_images)] == ["wrong"]


def test_a_code_fits_only_what_is_labelled_with_it(open_images):
    def fitted(expression):
        return deixis.resolve(open_images[0], expression, context=iter(open_images)).possible

    assert fitted("the person") == ["0", "1"]
    assert fitted("the /m/01g317") == fitted('"noun:/m/01g317"(z0)') == ["0"]
    assert (fitted("the /m/0bt9lr"), fitted('the "/m/zz" to the right of the man')) == ([], ["2"])
    with pytest.raises(deixis.ExpressionError, match="/m/none"):
        fitted("the /m/none")


def test_a_class_may_be_called_incomplete_by_its_code(open_images):
    assert deixis.describe(open_images[0], 1).status == "unique"
    records = deixis.describe_many(open_images[:1], incomplete="/m/04yx4", jobs=1)
    with pytest.warns(deixis.InputWarning) as caught:
        assert [each.status for each in records] == ["unique", "impossible", "unique"]
    assert not any("--incomplete" in str(each.message) for each in caught)


@pytest.mark.parametrize("name", ["annotations", "task/labels"])
def test_a_cvat_projects_second_task_keeps_its_id(name, write, read, tmp_path):
    images = (f'<image id="0" name="a.png" subset="{subset}">{CUP}</image>' for subset in ("Train", "Test"))
    write(f"{name}.xml", f"<annotations>{''.join(images)}</annotations>")
    scenes, _ = read(tmp_path)
    assert [(each.id, each.split) for each in scenes] == [("0", "train"), (f"{name}/0", "test")]


def test_a_tables_image_keeps_its_id_unless_another_video_has_it(write, read):
    rows = [f"{video},{id},cup,2,2,{9 + at},9" for at, (video, id) in enumerate(["v1", "w2", "w1", "v1"])]
    scenes, _ = read(write("a.csv", "\n".join(["video_id,image_id,label,x,y,w,h", *rows])))
    assert [(each.id, len(each.objects)) for each in scenes] == [("1", 2), ("2", 1), ("w/1", 1)]


@pytest.mark.parametrize(
    ("key", "ids"), [("validation", ["a", "labels/two/a"]), ("val", ["labels/one/a", "labels/two/a"])]
)
def test_a_split_that_was_once_dropped_takes_no_id_from_the_others(key, ids, write, read):
    write("labels/one/a.txt", ROW)
    write("labels/two/a.txt", ROW)
    config = write("data.yaml", f"train: images/one\n{key}: images/two\nnames: [cup]")
    for given in (config, config.parent):
        assert [each.id for each in read(given)[0]] == ids


def test_a_folder_keeps_its_format_beside_a_tools_own_file(write, read, tmp_path):
    region = {"shape_attributes": {"name": "point", "cx": 1, "cy": 2}, "region_attributes": {"name": "dog"}}
    write("via.json", {"b": {"filename": "b.png", "regions": [region]}})
    write("labels/a.txt", ROW)
    assert [each.id for each in read(tmp_path)[0]] == ["b.png"]
    write("classes.txt", "cup")
    scenes, warning = read(tmp_path)
    assert [each.id for each in scenes] == ["a"]
    assert "1 (via.json)" in warning
    assert [each.id for each in read(tmp_path, format="via")[0]] == ["b.png"]

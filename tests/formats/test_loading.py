import subprocess
import sys

import pytest
from PIL import Image

from deixis import InputError, InputWarning
from deixis.formats import FORMATS, load
from deixis.formats.detection import SUFFIXES

CUP = {"objects": [{"name": "cup"}], "image": "a.jpg"}


def test_every_format_can_be_found_in_a_folder():
    assert set(SUFFIXES) == set(FORMATS)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", " \n", "the file is empty"),
        ("a.json", "[]", "holds no scenes"),
        ("a.json", '{"images": [', "the file is cut off"),
        ("a.json", '{\n"objects": [1,]}', "isn't valid JSON: trailing comma in array (line 2"),
        ("a.json", '{"objects": []}\n{"objects": []}', "JSON Lines needs the suffix .jsonl"),
        ("a.jsonl", '[\n{"objects": []}\n]', "give it the suffix .json"),
        ("a.json", '{"objects": []}'.encode("utf-16"), "isn't UTF-8 text"),
        ("a.json", {"version": 3}, "its format isn't recognised"),
        ("a.json", [1, 2], "its format isn't recognised"),
        ("a.xml", "<html/>", "its format isn't recognised"),
        ("a.txt", "Shopping list", "holds no rows of YOLO labels"),
        ("a.bin", b"\0\1", "its format isn't recognised"),
    ],
)
def test_files_that_hold_no_labels(write, refusal, name, content, cause):
    assert cause in refusal(write(name, content))


def test_options_are_checked(write, tmp_path, refusal):
    path = write("a.json", CUP)
    assert "no such file or folder" in refusal(tmp_path / "absent.json")
    assert "--names is for YOLO labels" in refusal(path, names=path)
    assert "--annotations is for a COCO results list" in refusal(path, annotations=path)
    assert "--images must be a folder" in refusal(path, images=path)
    with pytest.raises(InputError, match="there is no format 'waymo'"):
        load(path, format="waymo")


def test_format_overrides_the_suffix(write, read):
    (scene,), _ = read(write("a.txt", "label,x,y,w,h\ncup,1,2,3,4"), format="CSV")
    assert scene.objects[0].name == "cup"


def test_a_folder_is_all_its_files(write, read):
    write("package.json", {"version": 3})
    write("._a.json", b"\0")
    write("more/b.JSON", "\ufeff" + '{"objects": [{"name": "pen"}]}')
    scenes, warning = read(write("a.json", CUP).parent)
    assert [(scene.id, scene.objects[0].name) for scene in scenes] == [("0", "cup"), ("more/b/0", "pen")]
    assert "left out: 1 (package.json)" in warning
    assert "renamed: 1 (more/b/0)" in warning


def test_json_lines_of_another_kind_are_no_labels(write, read, refusal):
    sentences = write("sentences.jsonl", '{"scene": "1", "text": "the cup"}\r\n' * 2)
    write("a.csv", "label,x,y,w,h\npen,1,2,3,4")
    assert [scene.objects[0].name for scene in read(sentences.parent)[0]] == ["pen"]
    assert "line 1: unknown key 'scene'" in refusal(sentences)
    write("scenes.jsonl", '{"objects": [{"name": "cup"}]}')
    scenes, warning = read(sentences.parent, format="deixis")
    assert (len(scenes), "sentences.jsonl" in warning) == (1, True)


def test_a_folder_of_two_formats_needs_a_choice(write, tmp_path, read, refusal):
    assert "holds no files of labels" in refusal(tmp_path)
    write("a.json", CUP)
    write("b.csv", "label,x,y,w,h\npen,1,2,3,4")
    assert "several formats, deixis (a.json), csv (b.csv)" in refusal(tmp_path)
    assert [scene.id for scene in read(tmp_path, format="csv")[0]] == ["b"]


def test_a_broken_file_in_a_folder_is_named(write, tmp_path, refusal):
    for number in range(30):
        write(f"{number:02}.xml", "<annotation/>" if number != 25 else "<annotation>")
    assert ", 25.xml: isn't valid XML" in refusal(tmp_path)


def test_pictures_give_the_size_that_a_viewer_sees(write, picture, read):
    turned = Image.Exif()
    turned[0x0112] = 6
    photo = picture("photos/deep/a.jpg", 200, 100, exif=turned)
    path = write("labels/a.json", CUP)
    (scene,), _ = read(path, images=photo.parent.parent)
    assert (scene.image_path, scene.width, scene.height) == (str(photo), 100, 200)
    assert "none of its pictures is in" in read(path, images=path.parent)[1]
    write("labels/a.jpg", "not a picture")
    assert "pictures that can't be opened" in read(path)[1]


def test_stopping_early_still_warns(write):
    scenes = load(write("a.json", {"1": {"objects": {}}, "2": {"objects": {}}}))
    next(scenes)
    with pytest.warns(InputWarning, match="images without objects, kept: 1"):
        scenes.close()


def test_a_format_imports_only_what_it_needs(write):
    path = write("a.json", {"images": [{"id": 1}], "categories": []})
    program = f"""import sys
import deixis
assert "msgspec" not in sys.modules
list(deixis.load({str(path)!r}))
print(sorted(sys.modules.keys() & {{"PIL", "yaml", "defusedxml"}}))"""
    assert subprocess.check_output([sys.executable, "-W", "ignore", "-c", program], text=True) == "[]\n"

import pytest

from deixis import InputError, Scene, SceneObject
from deixis.formats import save

FULL = Scene(
    [
        SceneObject("чашка", ["red"], id="a", box=(1, 2, 3, 4), score=0.5, category_id=3, crowd=True),
        SceneObject(maybe_names=["cup"], maybe_attributes=["blue"], point=(5, 6), position=(1, 2, 3)),
    ],
    [("a", "on", "1")],
    id="desk",
    maybe_relations=[("1", "near", "a")],
    image="desk.jpg",
    width=640,
    height=480,
    directions={"right": (1, 1, 0), "behind": (-1, 1, 0)},
    closed_world=True,
    incomplete=["cup"],
    free_form=True,
)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_saving_and_loading_changes_nothing(tmp_path, read, name):
    scenes = [Scene([]), FULL, Scene([SceneObject(box=(0, 0, 0.5, 1))], id=2, normalized=True)]
    save(scenes, tmp_path / name)
    assert read(tmp_path / name) == (scenes, "")


def test_a_failed_save_leaves_the_old_file(write):
    def scenes():
        yield FULL
        raise InputError("broken")

    path = write("a.json", "old")
    with pytest.raises(InputError, match="broken"):
        save(scenes(), path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"deixis": 3, "things": []}, "version 3 of the scene format"),
        ({"objects": [{"name": "a", "atributes": []}]}, "object 0: unknown key 'atributes': did you mean"),
        ({"objects": ["cup"]}, "object 0: must be a JSON object"),
        ({"objects": [{"box": [5, 5, 1, 1]}]}, "ends before it starts"),
        ({"objects": [{}], "relations": [[0, "on", 4]]}, "names '4', which is no object's id"),
        ([{"id": 1, "objects": []}] * 2, "two scenes have the id '1'"),
    ],
)
def test_broken_scenes(write, refusal, content, cause):
    assert cause in refusal(write("a.json", content))


def test_json_lines_name_the_line(write, refusal):
    assert "a.jsonl, line 3: " in refusal(write("a.jsonl", '{"objects": []}\n\n{"objects": [}\n'))

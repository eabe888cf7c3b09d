"""Scenes and records wait on disk, which must change nothing. Time and memory are a benchmark's."""

import pickle
import random

import pytest
from PIL import Image

import deixis
from deixis import Scene
from deixis.exports import export


@pytest.mark.parametrize("to", ["mdetr", "refcoco", "parquet"])
def test_a_stream_gives_the_bytes_that_a_list_does(to, described, records, kitchen, tmp_path):
    scenes, mixed = described(kitchen)[0], random.Random(0).sample(records, len(records))
    first_seen = list(dict.fromkeys(record.scene for record in mixed))
    grouped = sorted(mixed, key=lambda record: first_seen.index(record.scene))
    of_lists = export(grouped, tmp_path / "a", to=to, scenes=scenes, masks=kitchen).files
    of_streams = export(iter(mixed), tmp_path / "b", to=to, scenes=iter(scenes), masks=kitchen).files
    assert [path.read_bytes() for path in of_streams] == [path.read_bytes() for path in of_lists]


def test_check_knows_the_words_of_scenes_on_disk(record):
    scenes = [
        Scene.from_boxes([[0, 0, 50, 50]], [name], id=id) for id, name in (("1", "cup"), ("\udcff", "wug"))
    ]
    given = [record("1", "0", text="the wug"), record("\udcff", "0", text="the wug"), record("3")]
    assert [each.outcome for each in deixis.check(given, iter(scenes))] == ["wrong", "ok", "wrong"]


def test_pictures_missed_before_the_first_is_found_leave_no_gap(tmp_path):
    Image.new("RGB", (99, 99)).save(path := tmp_path / "c.png")
    scenes = [
        Scene.from_boxes(
            [[0, 0, 50, 50]],
            ["cup"],
            id=id,
            image=f"{id}.png",
            image_path=path if id in "ce" else None,
            width=99,
            height=99,
        )
        for id in "abcde"
    ]
    done = export(
        [deixis.describe(scene, 0) for scene in scenes], tmp_path, to="refcoco", scenes=iter(scenes)
    )
    assert done.left_out == {"whose picture is missing": 3}
    references = pickle.loads((tmp_path / "refs(unc).p").read_bytes())
    assert [(each["image_id"], each["ann_id"]) for each in references] == [(1, 1), (2, 2)]

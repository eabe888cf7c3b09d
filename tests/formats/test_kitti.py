import math
from itertools import product

import numpy as np
import pytest

from deixis.language.rooms.space import Space

CAR = "Car 0.00 0 -1.2 400 180 520 260 1.50 1.60 4.00 -2.00 1.70 12.00 -1.57"
REGION = "DontCare -1 -1 -10 600 170 640 190 -1 -1 -1 -1000 -1000 -1000 -10"
CALIBRATION = "".join(f"P{camera}: {' '.join(['7.2e+02'] * 12)}\n" for camera in range(4))


def test_a_car_that_drives_away(write, read):
    (scene,), warning = read(write("000007.txt", f"{CAR}\n{REGION}\n"))
    car, region = scene.objects
    assert (scene.id, scene.image, scene.up) == ("000007", "000007.png", (0, -1, 0))
    assert (scene.viewer.position, scene.viewer.facing) == ((0, 0, 0), (0, 0, 1))
    assert (car.name, car.box) == ("Car", (400, 180, 520, 260))
    assert (car.position, car.size) == ((-2, 0.95, 12), (4, 1.5, 1.6))
    assert car.facing == pytest.approx((0, 0, 1), abs=1e-3)
    assert (region.name, region.crowd, region.position, region.box) == (
        None,
        True,
        None,
        (600, 170, 640, 190),
    )
    assert "ignored regions, kept only as rivals: 1" in warning


def test_a_data_set_has_calibration_pictures_and_empty_files(write, picture, read, tmp_path, refusal):
    write("training/label_2/000000.txt", "")
    write("training/label_2/000001.txt", CAR)
    calibration = write("training/calib/000001.txt", CALIBRATION)
    photo = picture("training/image_2/000001.jpg", 1242, 375)
    for path in (tmp_path, tmp_path / "training/label_2"):
        (empty, street), warning = read(path)
        assert (empty.objects, street.image_path, street.width) == ((), str(photo), 1242)
        assert street.image == "000001.jpg"
        assert warning == f"{path}: images without objects, kept: 1 (scene 000000)"
    assert "is a camera's calibration" in refusal(calibration)


def test_tracked_labels_are_a_scene_for_each_frame(write, read):
    scenes, _ = read(write("0003.txt", f"0 4 {CAR}\n0 -1 {REGION}\n0 -1 {REGION}\n2 4 {CAR} 0.75\n"))
    assert [scene.id for scene in scenes] == ["0003/000000", "0003/000002"]
    assert [scene.objects[0].id for scene in scenes] == ["4", "4"]
    assert (scenes[0].video, scenes[1].objects[0].score) == ("0003", 0.75)


def test_rows_in_2d_make_no_room(write, read):
    (scene,), _ = read(write("a.txt", "cup 0 0 0 10 20 30 40 0 0 0 0 0 0 0"))
    assert (scene.is_room, scene.objects[0].box, scene.objects[0].position) == (False, (10, 20, 30, 40), None)


def test_odd_types_and_scores(write, read):
    rows = [CAR.replace("Car", "Person_sitting"), CAR.replace("Car", "Misc") + " 7.5"]
    (scene,), warning = read(write("a.txt", "\n".join(rows)))
    assert [(each.name, each.attributes, each.score) for each in scene.objects] == [
        ("Person", ("sitting",), None),
        ("object", (), None),
    ]
    assert "scores that aren't from 0 to 1" in warning


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (CAR.removesuffix(" -1.57"), "line 2: has 14 columns"),
        (CAR.replace("12.00", "nan"), "line 2: z must be a number"),
        (CAR.replace("1.60", "-1.60"), "line 2: size must be 3 full lengths"),
        (f"0 1 {CAR}", "line 1 lacks a column"),
    ],
)
def test_broken_rows(write, refusal, row, cause):
    assert cause in refusal(write("a.txt", f"{CAR}\n{row}"))


def test_the_boxes_in_3d_project_onto_those_in_2d(data, read):
    """The labellers' own 2D boxes are the independent witness of the axes, the centre and the turn."""
    scenes, _ = read(data / "kitti")
    misses = []
    for scene in scenes:
        rows = (data / "kitti/calib" / f"{scene.id}.txt").read_text().splitlines()
        camera = np.array(rows[2].split()[1:], float).reshape(3, 4)
        space = Space(scene)
        labels = (data / "kitti/label_2" / f"{scene.id}.txt").read_text().splitlines()
        for at, member in enumerate(scene.objects):
            _, truncated, _, alpha, *_ = labels[at].split()
            if member.name != "Car" or float(truncated):
                continue
            levels = product(space.corners[at], (space.bottoms[at], space.tops[at]))
            corners = np.array([[*corner, height] for corner, height in levels]) @ space.level(np.eye(3)).T
            pixels = np.c_[corners, np.ones(8)] @ camera.T
            pixels = pixels[:, :2] / pixels[:, 2:]
            misses.append(abs(np.r_[pixels.min(0), pixels.max(0)] - member.box).max())
            # Alpha is the angle between the car's front and the line of sight, labelled by itself.
            seen = math.atan2(-member.facing[2], member.facing[0]) - math.atan2(*member.position[::2])
            assert abs(math.remainder(seen - float(alpha), math.tau)) < 0.05
    assert (len(scenes), len(misses) > 40) == (30, True)
    assert max(misses) < 4

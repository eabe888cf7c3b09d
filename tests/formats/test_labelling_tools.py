import math

import pytest

VOC = """<annotation><filename>a.jpg</filename><size><width>200</width><height>100</height></size>
<object><part><name>head</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>2</xmax><ymax>2</ymax></bndbox></part>
<name>piéton</name><pose>Left</pose><difficult>1</difficult><truncated>1</truncated>
<attributes><attribute><name>color</name><value>red</value></attribute></attributes>
<bndbox><xmax>30.5</xmax><xmin>10</xmin><ymax>40</ymax><ymin>20</ymin></bndbox></object></annotation>"""


def cvat(shapes):
    return f'<annotations><image id="3" name="a.jpg" width="200" height="100">{shapes}</image></annotations>'


@pytest.mark.parametrize(
    "content",
    [
        VOC,
        "\ufeff" + VOC.replace("\n", "\r\n"),
        VOC.replace("30.5", " 30,5 ").replace("bndbox", "BndBox"),
        VOC.replace("<annotation>", '<annotation xmlns="urn:labels">'),
        VOC.encode("utf-16"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>' + VOC).encode("latin-1"),
    ],
)
def test_voc(write, read, boxes, content):
    (scene,), warning = read(write("street.xml", content))
    assert (scene.id, scene.image, scene.width, scene.height) == ("street", "a.jpg", 200, 100)
    assert boxes(scene) == [("piéton", (10, 20, 30.5, 40))]
    assert scene.objects[0].attributes == ("red",)
    assert "objects with parts, kept without them: 1" in warning


def test_voc_takes_a_size_of_zero_from_the_picture(write, picture, read):
    picture("JPEGImages/street.jpg", 64, 48)
    path = write("Annotations/street.xml", VOC.replace(">200<", ">0<"))
    (scene,), _ = read(path.parent.parent)
    assert (scene.width, scene.height) == (64, 48)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        (VOC[:-30], "isn't valid XML"),
        (VOC.replace("<ymin>20</ymin>", ""), "object 0: ymin is missing"),
        (VOC.replace("bndbox", "box"), "object 0: has no <bndbox>"),
        (VOC.replace("object>", "item>"), "must be in <object> elements"),
        ('<!DOCTYPE a [<!ENTITY who "cat">]>' + VOC.replace("piéton", "&who;"), "never expanded"),
        (
            cvat('<box label="a" xtl="1" ytl="2" xbr="wide" ybr="4"/>'),
            "image 3, object 0: xbr must be a number",
        ),
        (cvat('<polygon label="a" points="1,2;3"/>'), "pairs of x and y"),
        (cvat('<blob label="a"/>'), "<blob> isn't one of CVAT's shapes"),
    ],
)
def test_broken_xml(write, refusal, content, cause):
    assert cause in refusal(write("a.xml", content))


@pytest.mark.parametrize(
    ("shape", "box"),
    [
        ('<box xtl="10" ytl="20" xbr="50" ybr="40"/>', (10, 20, 50, 40)),
        ('<box xtl="10" ytl="20" xbr="50" ybr="40" rotation="90"/>', (20, 10, 40, 50)),
        (
            '<box xtl="40" ytl="40" xbr="60" ybr="60" rotation="45"/>',
            [50 + s * math.sqrt(200) for s in (-1, -1, 1, 1)],
        ),
        ('<ellipse cx="50" cy="50" rx="10" ry="10" rotation="45"/>', (40, 40, 60, 60)),
        ('<polygon points="5,9;20,6;8,30"/>', (5, 6, 20, 30)),
        ('<mask rle="1, 2" left="3" top="4" width="5" height="6"/>', (3, 4, 8, 10)),
        (
            '<skeleton><points points="1,2"/><points points="5,7"/>'
            '<points outside="1" points="90,90"/></skeleton>',
            (1, 2, 5, 7),
        ),
    ],
)
def test_cvat_shapes(write, read, shape, box):
    (scene,), _ = read(write("a.xml", cvat(shape)))
    assert scene.objects[0].box == pytest.approx(box)


def test_cvat_attributes_and_tags(write, read):
    fields = {"colour": "blue", "parked": "true", "moving": "false", "difficult": "true", "plate": "AB 12"}
    attributes = "".join(f'<attribute name="{name}">{value}</attribute>' for name, value in fields.items())
    car = f'<box label="car" occluded="1" xtl="1" ytl="2" xbr="3" ybr="4">{attributes}</box>'
    (scene,), warning = read(write("a.xml", cvat('<tag label="night"/>' + car)))
    assert [(o.name, o.attributes) for o in scene.objects] == [("car", ("blue", "parked"))]
    assert (scene.id, scene.image) == ("3", "a.jpg")
    assert "images with tags" in warning
    assert "'plate'" in warning


def test_cvat_tracks_become_a_scene_a_frame(write, read):
    def track(id, *frames):
        box = '<box frame="{0}" outside="{1}" xtl="{0}" ytl="0" xbr="20" ybr="9"/>'
        return f'<track id="{id}" label="car">{"".join(box.format(*frame) for frame in frames)}</track>'

    meta = "<meta><task><original_size><width>64</width><height>48</height></original_size></task></meta>"
    tracks = track(7, (2, 0), (10, 0), (11, 1)) + track(8, (10, 0))
    scenes, _ = read(write("a.xml", f"<annotations>{meta}{tracks}</annotations>"))
    assert [(s.id, s.width, [(o.id, o.box[0]) for o in s.objects]) for s in scenes] == [
        ("2", 64, [("7", 2)]),
        ("10", 64, [("7", 10), ("8", 10)]),
    ]


def test_labelme(write, picture, read, boxes):
    shapes = [
        {"label": "cup", "shape_type": "rectangle", "points": [[30, 40], [10, 20]], "flags": {"empty": True}},
        {"label": "ball", "shape_type": "circle", "points": [[50, 50], [53, 54]]},
        {"label": "sofa", "group_id": 1, "points": [[1, 1], [9, 1], [5, 8]]},
        {"label": "cushion", "group_id": 1, "points": [[2, 2], [3, 2], [3, 3]]},
        {"label": "sofa", "group_id": 1, "points": [[60, 2], [70, 2], [65, 9]]},
    ]
    photo = picture("photos/a.jpg")
    (scene,), warning = read(write("labels/a.json", {"shapes": shapes, "imagePath": "..\\photos\\a.jpg"}))
    assert boxes(scene) == [
        ("cup", (10, 20, 30, 40)),
        ("ball", (45, 45, 55, 55)),
        ("sofa", (1, 1, 70, 9)),
        ("cushion", (2, 2, 3, 3)),
    ]
    assert (scene.objects[0].attributes, scene.image_path, scene.width) == (("empty",), str(photo), 200)
    assert warning == ""


def test_labelme_names_the_broken_shape(write, refusal):
    assert "shape 0: its outline" in refusal(write("a.json", {"shapes": [{"label": "a", "points": []}]}))

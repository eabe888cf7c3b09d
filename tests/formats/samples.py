"""Small valid inputs of any number of scenes, each with two objects. `spoiled` scenes get a bad record."""

import csv
import io
import json

CATEGORIES = [{"id": 1, "name": "cup"}]


def clevr_scene(id, bad):
    cube = {"shape": "cube", "color": "red", "3d_coords": [1, 2, 0.7], "pixel_coords": [30, 40, 9.5]}
    ball = {"shape": "sphere", "size": {"probs": [0.9, 0.1], "attrs": ["small", "large"]}}
    return {
        "image_index": id,
        "objects": [cube, ball],
        "relationships": {"left": [[9 if bad else 1], []]},
        "directions": {"right": [1, 0, 0], "front": [0, -1, 0]},
        "split": "val",
    }


def own_scene(id, bad):
    cup = {
        "id": "a",
        "name": "чашка",
        "attributes": ["red"],
        "box": [1, 2, 30, 40],
        "score": 9 if bad else 0.5,
    }
    pen = {"point": [5, 6], "name_scores": {"pen": 0.5}, "attribute_scores": {"color": {"red": 1}}}
    return {"id": id, "width": 64, "height": 48, "objects": [cup, pen], "relations": [["a", "on", 1]]}


def mention(id, bad=False):
    return {"object_id": id, "names": ["cup"], "x": "far" if bad else 1, "y": 2, "w": 30, "h": 40}


def gqa_scene(bad):
    cup = mention(1, bad) | {"name": "cup", "attributes": ["red"], "relations": [{"name": "on", "object": 2}]}
    return {"width": 64, "height": 48, "objects": {"1": cup, "2": mention(2) | {"name": "pen"}}}


def annotations(id, bad):
    shared = {"image_id": id, "category_id": 1, "iscrowd": 0, "score": 0.5}
    return [
        shared | {"id": 2 * id, "bbox": [1, 2, "wide" if bad else 30, 40], "attributes": {"color": "red"}},
        shared | {"id": 2 * id + 1, "segmentation": [[5, 9, 20, 6, 8, 30]]},
    ]


def cvat_shapes(bad, frame=""):
    return (
        f'<box {frame} label="cup" xtl="{"far" if bad else 1}" ytl="2" xbr="30" ybr="40" rotation="5">'
        '<attribute name="color">red</attribute></box>',
        f'<polygon {frame} label="pen" points="5,9;20,6;8,30"/>',
    )


def studio_values(bad):
    box = {
        "x": "far" if bad else 1,
        "y": 2,
        "width": 30,
        "height": 40,
        "rotation": 5,
        "rectanglelabels": ["cup"],
    }
    return box, {"points": [[5, 9], [20, 6], [8, 30]], "polygonlabels": ["pen"]}


def studio_task(id, bad):
    size = {"original_width": 64, "original_height": 48}
    result = [
        {"id": name, "from_name": "label", "to_name": "image", "value": value, **size}
        for name, value in zip("ab", studio_values(bad), strict=True)
    ]
    result.append({"type": "relation", "from_id": "a", "to_id": "b", "direction": "right", "labels": ["on"]})
    return {"id": id, "data": {"image": "/data/upload/1/a.jpg"}, "annotations": [{"result": result}]}


def via_regions(bad):
    shapes = [
        {"name": "ellipse", "cx": "far" if bad else 20, "cy": 20, "rx": 5, "ry": 9, "theta": 1},
        {"name": "polygon", "all_points_x": [5, 20, 8], "all_points_y": [9, 6, 30]},
    ]
    return [
        {"shape_attributes": shape, "region_attributes": {"class": "1", "note": "cup"}} for shape in shapes
    ]


def bdd_labels(bad):
    curve = {"vertices": [[5, 9], [20, 6], [25, 20], [8, 30]], "types": "LCCL", "closed": True}
    return [
        {"id": 1, "category": "car", "box2d": {"x1": "far" if bad else 1, "y1": 2, "x2": 30, "y2": 40}},
        {"id": 2, "category": "bus", "attributes": {"trafficLightColor": "G"}, "poly2d": [curve]},
    ]


def as_table(rows):
    csv.writer(text := io.StringIO()).writerows(
        [json.dumps(cell) if isinstance(cell, list | dict) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def files(kind, count, spoiled=()):
    """The text of each file, by name. The first name, or its folder, is the input."""
    scenes = [(id, id in spoiled) for id in range(count)]
    catalog = {
        "images": [{"id": id, "width": 64, "height": 48} for id, _ in scenes],
        "categories": CATEGORIES,
    }
    boxes = [annotation for scene in scenes for annotation in annotations(*scene)]
    match kind:
        case "clevr":
            content = {"a.json": {"info": {}, "scenes": [clevr_scene(*scene) for scene in scenes]}}
        case "bare list":
            content = {"a.json": [clevr_scene(*scene) for scene in scenes]}
        case "own json":
            content = {"a.json": {"deixis": 1, "scenes": [own_scene(*scene) for scene in scenes]}}
        case "own list":
            content = {"a.json": [own_scene(*scene) for scene in scenes]}
        case "own lines":
            content = {"a.jsonl": "".join(json.dumps(own_scene(*scene)) + "\n" for scene in scenes)}
        case "gqa":
            content = {"a.json": {id: gqa_scene(bad) for id, bad in scenes}}
        case "coco":
            content = {"a.json": {"licenses": [{}], "annotations": boxes, **catalog}}
        case "coco results":
            content = {"a.json": boxes, "truth.json": catalog}
        case "visual genome":
            content = {
                "objects.json": [{"image_id": id, "objects": [mention(1), mention(2)]} for id, _ in scenes],
                "relationships.json": [
                    {
                        "image_id": id,
                        "relationships": [{"predicate": "on", "subject": mention(1, bad), "object_id": 2}],
                    }
                    for id, bad in reversed(scenes)
                ],
            }
        case "cvat":
            images = (
                f'<image id="{id}" name="a.jpg">{"".join(cvat_shapes(bad))}</image>' for id, bad in scenes
            )
            content = {"a.xml": f"<annotations>{''.join(images)}</annotations>"}
        case "cvat video":
            columns = zip(*(cvat_shapes(bad, f'frame="{id}"') for id, bad in scenes), strict=True)
            tracks = (f'<track label="cup">{"".join(shapes)}</track>' for shapes in columns)
            content = {"a.xml": f"<annotations>{''.join(tracks)}</annotations>"}
        case "csv":
            rows = (f"{id},cup,{'far' if bad else x},2,30,40,3,red\n" for x in (1, 5.5) for id, bad in scenes)
            content = {"a.csv": "image_id,label,xmin,ymin,xmax,ymax,class_id,color\n" + "".join(rows)}
        case "label studio":
            content = {"a.json": [studio_task(*scene) for scene in scenes]}
        case "label studio minimal":
            content = {"a.json": [{"id": id, "label": studio_values(bad)} for id, bad in scenes]}
        case "label studio table":
            rows = ([id, 1, id, list(studio_values(bad)), 2.5] for id, bad in scenes)
            content = {"a.csv": as_table([["annotation_id", "annotator", "id", "label", "lead_time"], *rows])}
        case "via":
            images = {id: {"filename": str(id), "regions": via_regions(bad)} for id, bad in scenes}
            attributes = {"region": {"class": {"type": "radio", "options": {"1": "cup"}}}}
            content = {"a.json": {"_via_img_metadata": images, "_via_attributes": attributes}}
        case "via table":
            rows = ([id, *region.values()] for id, bad in scenes for region in via_regions(bad))
            content = {
                "a.csv": as_table([["filename", "region_shape_attributes", "region_attributes"], *rows])
            }
        case "via 3":
            metadata = {
                f"{id}_{place}": {"vid": id, "z": [], "xy": shape, "av": {"1": "0"}}
                for id, bad in scenes
                for place, shape in enumerate([[2, 1, 2, 30, 40][: 3 if bad else 5], [9, 5, 9, 20, 6, 8, 30]])
            }
            project = {
                "project": {"pid": ""},
                "attribute": {"1": {"aname": "label", "type": 4, "options": {"0": "cup"}}},
                "file": {id: {"fname": str(id)} for id, _ in scenes},
                "view": {id: {"fid_list": [id]} for id, _ in scenes},
            }
            content = {"a.json": project | {"metadata": metadata}}
        case "createml":
            content = {
                "a.json": [
                    {
                        "image": str(id),
                        "annotations": [
                            {
                                "label": "cup",
                                "coordinates": {"x": "far" if bad else x, "y": 9, "width": 4, "height": 6},
                            }
                            for x in (5, 20)
                        ],
                    }
                    for id, bad in scenes
                ]
            }
        case "bdd100k":
            content = {"a.json": [{"name": str(id), "labels": bdd_labels(bad)} for id, bad in scenes]}
        case "mot":
            rows = (
                f"{id},{x},{'far' if bad and x > 1 else x},2,30,40,1,1,0.5\n"
                for x in (1, 5)
                for id, bad in scenes
            )
            content = {
                "a/gt/gt.txt": "".join(rows),
                "a/gt/labels.txt": "cup",
                "a/seqinfo.ini": "[Sequence]\nimWidth=64",
            }
        case "dota":
            text = "gsd:0.1\n1 2 {} 2 30 40 1 40 ship 0\n5 9 20 6 25 20 8 30 plane 1"
            content = {f"{id}.txt": text.format("far" if bad else 30) for id, bad in scenes}
        case "voc":
            corners = "<xmin>{}</xmin><ymin>2</ymin><xmax>30</xmax><ymax>40</ymax>"
            objects = 2 * f"<object><name>cup</name><bndbox>{corners.format(1)}</bndbox></object>"
            content = {
                f"{id}.xml": "<" if bad else f"<annotation>{objects}</annotation>" for id, bad in scenes
            }
        case "labelme":
            shapes = [
                {"label": "cup", "points": [[1, 2], [30, 40]], "shape_type": t} for t in (None, "circle")
            ]
            content = {f"{id}.json": '{"sha' if bad else {"shapes": shapes} for id, bad in scenes}
        case "yolo":
            content = {
                f"{id}.txt": f"{7 if bad else 0} .5 .5 .2 .2\n0 .1 .1 .3 .1 .2 .4 .9" for id, bad in scenes
            }
            content["data.yaml"] = "names: [cup, pen]\n"
    return {
        name: text if isinstance(text, str) else json.dumps(text, indent=1) for name, text in content.items()
    }


AS_READ = (
    "clevr",
    "bare list",
    "own json",
    "own list",
    "own lines",
    "gqa",
    "cvat",
    "label studio",
    "bdd100k",
)
"""These yield a scene as soon as they have read it."""
ONE_FILE = (*AS_READ, "coco", "cvat video", "csv", "label studio minimal", "label studio table")
ONE_FILE += ("via", "via table", "via 3", "createml")
FOLDERS = ("voc", "labelme", "yolo", "dota")
KINDS = (*ONE_FILE, "coco results", "visual genome", "mot", *FOLDERS)


def written(write, kind, contents):
    """The input's path and the options that it needs."""
    paths = [write(name, content) for name, content in contents.items()]
    return paths[0].parent if kind in FOLDERS else paths[0], {
        "annotations": paths[1]
    } if kind == "coco results" else {}

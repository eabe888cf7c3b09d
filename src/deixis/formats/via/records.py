"""VIA's several kinds of file, each brought to the images and regions of version 2."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.formats.files import Id, Number, decode, read_json, read_lines, read_start
from deixis.formats.packing import Unpacked, suffix_of
from deixis.formats.pictures import is_picture
from deixis.formats.source import within
from deixis.formats.table.keyed import keyed_rows
from deixis.formats.table.layout import rows_of

# Version 3 gives a shape as one of these numbers and then its measures, or else its points.
_SHAPES = {
    1: ("point", "cx", "cy"),
    2: ("rect", "x", "y", "width", "height"),
    3: ("circle", "cx", "cy", "r"),
    4: ("ellipse", "cx", "cy", "rx", "ry"),
    5: ("polyline",),
    6: ("polyline",),
    7: ("polygon",),
    8: ("extreme rectangle",),
    9: ("extreme circle",),
}
_CHOICE_TYPES = ("2", "3", "4", "5")  # checkbox, radio, select and image; 1 is text


class Region(msgspec.Struct):
    shape_attributes: dict[str, Any]
    region_attributes: dict[str, Any] | None = None


class Image(msgspec.Struct):
    filename: str
    regions: list[Region | None] | dict[str, Region | None] | None = None
    time: float | None = None
    """In seconds, if it is a frame of the video `filename`."""

    def listed(self) -> list[Region]:
        regions = self.regions.values() if isinstance(self.regions, dict) else self.regions or ()
        return [region for region in regions if region and region.shape_attributes]


class _Attribute(msgspec.Struct):
    aname: str = ""
    type: int | str = 1
    options: dict[str, Any] | None = None


class _Attributes(msgspec.Struct):
    region: dict[str, _Attribute] = {}


class _Project(msgspec.Struct, rename={"images": "_via_img_metadata", "attributes": "_via_attributes"}):
    images: dict[str, Image]
    attributes: _Attributes = msgspec.field(default_factory=_Attributes)


class _File(msgspec.Struct):
    fname: str


class _View(msgspec.Struct):
    fid_list: list[Id]


class _Metadata(msgspec.Struct):
    vid: Id
    z: list[Number] = []
    xy: list[Number] = []
    av: dict[str, Any] = {}


class _Project3(msgspec.Struct):
    file: dict[str, _File]
    metadata: dict[str, _Metadata]
    view: dict[str, _View] = {}
    attribute: dict[str, _Attribute] = {}


def read_images(path: Path) -> list[Image]:
    if suffix_of(path) != ".json":
        return _of_table_3(path) if re.search("CSV_HEADER *=", read_start(path)) else _of_table(path)
    top = read_json(path, dict[str, Any] | list[Any])
    if isinstance(top, list) or "regions" in top:
        return list(_converted(top if isinstance(top, list) else [top], list[Image]))
    if any(key.startswith("_via_") for key in top):
        return _of_project(_converted(top, _Project))
    if "metadata" in top and "file" in top:
        return _of_project_3(_converted(top, _Project3))
    images = []
    for key, image in top.items():
        with within("image", key):
            images.append(_converted(image, Image))
    return images


def _converted(value: Any, shape: Any) -> Any:
    return msgspec.convert(value, shape, strict=False)


def _of_project(project: _Project) -> list[Image]:
    """An option has an id and a description. The id is the name, unless it is only a number or a letter."""
    coded = {
        name: {
            id: text
            for id, text in (attribute.options or {}).items()
            if text and (id.isdecimal() or len(id) == 1)
        }
        for name, attribute in project.attributes.region.items()
        if attribute.type != "image"
    }
    for fields in (
        region.region_attributes or {} for each in project.images.values() for region in each.listed()
    ):
        for name in fields.keys() & coded.keys():
            fields[name] = [coded[name].get(value, value) for value in chosen(fields[name])]
    return list(project.images.values())


def chosen(value: Any) -> list[str]:
    """An attribute's values. Checkboxes give an object, with true for each that is ticked."""
    if isinstance(value, dict):
        value = [option for option, is_ticked in value.items() if is_ticked]
    return [
        text
        for each in (value if isinstance(value, list) else [value])
        if each is not None and (text := str(each).strip())
    ]


def _of_table(path: Path) -> list[Image]:
    """Two pictures may have one name. The second then has another size, and numbers its regions from 0."""
    images: list[Image] = []
    latest: dict[str, tuple[str | None, list[Region | None]]] = {}
    for line, row in keyed_rows(path, "regionshapeattributes"):
        name, size = row.get("filename", ""), row.get("filesize")
        if not (row["regionshapeattributes"] or is_picture(name)):  # a spreadsheet's totals or notes
            continue
        with within("line", line):
            if not name:
                raise InputError("filename is missing")
            shape, fields = (
                decode(row.get(key, "").encode() or b"{}", dict[str, Any])
                for key in ("regionshapeattributes", "regionattributes")
            )
        if name not in latest or (row.get("regionid") == "0" and size != latest[name][0]):
            latest[name] = size, []
            images.append(Image(name, latest[name][1]))
        latest[name][1].append(Region(shape, fields))
    return images


def _of_table_3(path: Path) -> list[Image]:
    """Its header and its attributes are in comments. The first releases give only the attributes' names."""
    project, start = _Project3({}, {}), read_start(path)
    if found := re.search(r"^# *ATTRIBUTES? *= *(\{.*\})", start, re.MULTILINE):
        with suppress(InputError):  # a spreadsheet breaks that line up, and the ids must do
            for id, each in decode(found[1].encode(), dict[str, _Attribute | str]).items():
                project.attribute[id] = _Attribute(each) if isinstance(each, str) else each
    header = re.search(r"CSV_HEADER *= *metadata_id\W*?([,;\t])", start)
    with Unpacked(path) as file:
        lines = ("\n" if line.lstrip('"').startswith("#") else line for line in read_lines(file))
        for line, cells in rows_of(lines, header[1] if header else ","):
            with within("line", line):
                _add_row(cells, project)
    return _of_project_3(project)


def _add_row(cells: list[str], project: _Project3) -> None:
    if len(cells) != 6:
        raise InputError(
            f"a row has an id, files, flags, times, a shape and attributes, not {len(cells)} cells"
        )
    _, files, _, times, shape, values = (cell.encode() for cell in cells)
    name = next(iter(decode(files, list[str])), "") if files.startswith(b"[") else cells[1]
    project.file[name] = _File(name)
    measures = decode(times, list[Number]), decode(shape, list[Number])
    project.metadata[str(len(project.metadata))] = _Metadata(name, *measures, decode(values, dict[str, Any]))


def _of_project_3(project: _Project3) -> list[Image]:
    regions: dict[tuple[str, float | None], list[Region | None]] = {}
    for id, each in project.metadata.items():
        view = project.view.get(str(each.vid))
        file = str(view.fid_list[0] if view and view.fid_list else each.vid)
        if each.xy:
            with within("metadata", id):
                if file not in project.file:
                    raise InputError(f"its view, {each.vid}, has no file")
                region = Region(_shape(each.xy), dict(_named(each.av, project.attribute)))
            regions.setdefault((file, each.z[0] if each.z else None), []).append(region)
    drawn_on = {file for file, _ in regions}
    regions |= {(file, None): [] for file in project.file if file not in drawn_on}
    order = {file: place for place, file in enumerate(project.file)}
    keys = sorted(regions, key=lambda key: (order[key[0]], key[1] or 0))
    return [Image(project.file[file].fname, regions[file, time], time=time) for file, time in keys]


def _shape(numbers: list[float]) -> dict[str, Any]:
    name, *measures = _SHAPES.get(int(numbers[0]), (f"shape {numbers[0]:g}",))
    if measures:
        return {"name": name, **dict(zip(measures, numbers[1:], strict=False))}
    return {"name": name, "all_points_x": numbers[1::2], "all_points_y": numbers[2::2]}


def _named(values: dict[str, Any], attributes: dict[str, _Attribute]) -> Iterator[tuple[str, Any]]:
    for id, value in values.items():
        attribute = attributes.get(id, _Attribute(id))
        if str(attribute.type) in _CHOICE_TYPES and attribute.options:
            value = [attribute.options.get(option, option) for option in str(value).split(",")]
        yield attribute.aname or id, value

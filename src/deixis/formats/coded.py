"""Open Images' codes, such as `/m/02p5f1q`, as names: release 0.1.0 read them so, and its records say them.

A code isn't a synonym of its name. A man is a "person", but only what is labelled so is a `/m/01g317`.
"""

import re

from deixis.scene import Scene, SceneObject

CODE = re.compile(r"/[mg]/\w+")


def coded(scene: Scene) -> Scene:
    """With each class that has a code called by it."""
    if not any(map(_code, scene.objects)):
        return scene
    return scene.replace(objects=[each.replace(name=_code(each) or each.name) for each in scene.objects])


def calls_by_code(scene: Scene, *texts: str | None) -> bool:
    """Whether one of these says the code of an object that the scene has a name for."""
    codes = {code for text in texts if text for code in CODE.findall(text)}
    return bool(codes) and any(_code(member) in codes for member in scene.objects)


def _code(member: SceneObject) -> str | None:
    code = member.category_id
    return code if isinstance(code, str) and code != member.name and CODE.fullmatch(code) else None

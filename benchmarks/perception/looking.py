"""What `look` does for sentences about the labelled photos."""

import json
import random
from collections import Counter

from labelled import photo_scenes, photo_sets
from scoring import arguments

import deixis
from deixis.perception import look

LARGE = 0.02  # of the picture


def is_large(member, scene):
    left, top, right, bottom = member.box
    return not member.crowd and (right - left) * (bottom - top) >= LARGE * scene.width * scene.height


def namesakes(scene):
    by_name = {}
    for member in scene.objects:
        by_name.setdefault(member.name, []).append(member)
    return by_name.values()


def is_bare(record):
    return bool(record.text) and len(record.clauses) == 1


def rivals(scenes, cache):
    """Delete the label of one of two large namesakes, each way round. Then those that are alone."""
    pairs, alone = Counter(), Counter()
    for scene in scenes:
        for alike in namesakes(scene):
            if len(alike) == 2 and all(is_large(member, scene) for member in alike):
                for kept, deleted in alike, alike[::-1]:
                    rest = scene.replace(objects=[one for one in scene.objects if one is not deleted])
                    if is_bare(deixis.describe(rest, kept)):
                        pairs[outcome(rest, kept, cache)] += 1
            elif len(alike) == 1 and is_large(alike[0], scene):
                alone[outcome(scene, alike[0], cache)] += 1
    print(
        f"one of a pair deleted: {pairs.total() - pairs['bare noun']} of {pairs.total()} lose the bare noun",
        dict(pairs),
    )
    print(
        f"alone: {alone['bare noun'] + alone['more words']} of {alone.total()} keep a sentence", dict(alone)
    )


def outcome(scene, member, cache):
    record = deixis.describe(next(look(scene, cache=cache)), member.id)
    return "bare noun" if is_bare(record) else "more words" if record.text else record.status


def with_rivals(scene):
    """By the labels alone."""
    return [one.id for alike in namesakes(scene) if len(alike) > 1 for one in alike if not one.crowd]


def uses_looks(record):
    return bool(record.text and record.look and record.look.seen)


def sentences(sets, cache, work):
    """Count the sentences for objects with rivals, and draw some for a judge who knows nothing of them."""
    pools, total, doubts = {"labels": [], "look": [], "looks": []}, 0, Counter()
    for scenes in sets.values():
        for scene, seen in zip(scenes, look(scenes, cache=cache), strict=True):
            targets = with_rivals(scene)
            total += len(targets)
            doubts.update(member.doubt for member in seen.objects)
            for pool, source in ("labels", scene), ("look", seen):
                records = [one for one in deixis.describe_all(source) if one.text and one.target in targets]
                pools[pool] += [(scene, record) for record in records]
            varied = [one for one in deixis.describe_all(seen, variants=5) if uses_looks(one)]
            first = {one.target: one for one in varied[::-1] if one.target in targets}
            pools["looks"] += [(scene, record) for record in first.values()]
    print("objects, by the model's doubt:", dict(doubts))
    drawn, chance = [], random.Random(0)
    for (pool, some), count in zip(pools.items(), (60, 60, 50), strict=True):
        print(f"{pool}: {len(some)} of {total} objects with rivals get a sentence = {len(some) / total:.1%}")
        for scene, record in chance.sample(some, min(count, len(some))):
            asked = {"pool": pool, "picture": scene.image_path, "text": record.text, "target": record.target}
            drawn.append(asked | {"scene": scene.id, "box": record.box})
    (work / "drawn.json").write_text(json.dumps(drawn))


if __name__ == "__main__":
    options = arguments(__doc__, ["tuning", "held-out"])
    rivals(photo_scenes(options.data, options.part), options.work)
    sentences(photo_sets(options.data, options.part), options.work, options.work)

"""What `look` does for sentences about the labelled photos."""

import json
import random
from collections import Counter

from labelled import photo_scenes, photo_sets
from scoring import arguments

import deixis
from deixis.perception import look

LARGE = 0.02  # of the picture
VARIANTS = 10
DRAWN = {"labels": 60, "look": 120, "looks": 50}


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


def sentences(sets, cache):
    """Count the sentences for objects with rivals, and draw some of each pool for a judge."""
    pools, total, alone, doubts = {pool: [] for pool in DRAWN}, 0, 0, Counter()
    spare = []  # further variants, for where too few objects have one
    for scenes in sets.values():
        for scene, seen in zip(scenes, look(scenes, cache=cache), strict=True):
            targets = with_rivals(scene)
            total += len(targets)
            doubts.update(member.doubt for member in seen.objects)
            for pool, source in ("labels", scene), ("look", seen):
                records = [one for one in deixis.describe_all(source) if one.text and one.target in targets]
                pools[pool] += [(scene, record) for record in records]
            varied = deixis.describe_all(seen, variants=VARIANTS)
            varied = [one for one in varied if one.target in targets and uses_looks(one)]
            first = {one.target: one for one in varied[::-1]}
            alone += sum(one.families in (["attribute"], ["clothing"]) for one in first.values())
            pools["looks"] += [(scene, record) for record in first.values()]
            spare += [(scene, record) for record in varied if record is not first[record.target]]
    print("objects, by the model's doubt:", dict(doubts))
    print(f"{alone} objects are told from every rival by a look alone")
    drawn, chance = [], random.Random(0)
    for pool, some in pools.items():
        print(f"{pool}: {len(some)} of {total} objects with rivals get a sentence = {len(some) / total:.1%}")
        some += chance.sample(spare, len(spare))[: max(DRAWN[pool] - len(some), 0)] if pool == "looks" else []
        for scene, record in chance.sample(some, min(DRAWN[pool], len(some))):
            rivals = [
                one.box
                for one in scene.objects
                if one.name == record.name and one.id != record.target and not one.crowd
            ]
            asked = {"pool": pool, "picture": scene.image_path, "text": record.text}
            drawn.append(asked | {"box": record.box, "rivals": rivals})
    return drawn


if __name__ == "__main__":
    options = arguments(__doc__, ["tuning", "held-out"])
    rivals(photo_scenes(options.data, options.part), options.work)
    (options.work / "drawn.json").write_text(
        json.dumps(sentences(photo_sets(options.data, options.part), options.work))
    )

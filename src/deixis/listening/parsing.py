"""From chunks to readings. Any words give a reading, and what may attach in two ways gives both."""

from collections.abc import Iterator
from itertools import pairwise

from deixis.listening.chunks import Chunk, IsHere, chunks, phrase_of
from deixis.listening.phrases import Link, Phrase, Place, Reading
from deixis.listening.words import Word

_MOST_READINGS, _DEEPEST, _MOST_LINKS, _MOST_PLACES = 4, 2, 6, 3
_SIDE_LINKS = {"left": "left", "right": "right", "front": "front", "back": "behind", "top": "on"}
_SIDE_LINKS |= {"bottom": "under", "middle": "middle", "near": "nearest", "far": "farthest"}
"""What "the left of the bed" and the like say. Any other part of a thing, such as its end, is near it."""
_DISTANCES = {"near": "near", "nearest": "near", "far": "far", "farthest": "far", "front": "front"}
_DISTANCES |= {"left": "left", "right": "right", "beside": "near", "astern": "back"}
"""The place that a link to the viewer names."""
_LOCATING = ("on", "in", "near", "from", "of", "nearest", "farthest", "far", "against", "at")
_RUN_ON = {"left", "right", "middle", "top", "bottom"}


def readings(words: list[Word], is_here: IsHere) -> list[Reading]:
    """The likeliest first."""
    found: list[Reading] = []
    parts, pending = list(chunks(words)), [list[bool]()]
    while pending and len(found) < _MOST_READINGS:
        parser = _Parser(is_here, given := pending.pop(0))
        found.append(parser.read(parts))
        pending += [
            [*parser.choices[:at], not parser.choices[at]] for at in range(len(given), len(parser.choices))
        ]
    return sorted(found, key=lambda reading: -reading.chance)


class _Parser:
    """Takes the `choices` given, and then the likelier of each further two."""

    def __init__(self, is_here: IsHere, choices: list[bool]) -> None:
        self.is_here, self.choices, self.chosen, self.chance = is_here, list(choices), 0, 1.0
        self.subject, self.viewpoints = Phrase(), list[Link]()
        self.path: list[tuple[Phrase, Link]] = []  # from the subject to the latest landmark
        self.is_named = self.is_negated = self.is_aside = False
        self.is_refused = False  # the subject has been named only after "not"

    def read(self, parts: list[Chunk]) -> Reading:
        for at, chunk, side in _with_sides(parts, self):
            if chunk.led_by("stop", "and", "command"):
                self.is_negated = False
            if chunk.led_by("stop", "command"):
                self.is_aside = False
            self.is_negated |= chunk.led_by("not")
            if not (self.is_negated and self._deny(chunk, parts[at + 1 : at + 2])):
                self._add(chunk, side)
            self.is_negated &= all(word.text != "non" for word in chunk.lead)
        if not self.subject.head and self.viewpoints:
            self._take_from_view()
        for whole in (self.subject, *[link.landmarks[0] for link in self.viewpoints]):
            for phrase in whole.within():
                del phrase.places[_MOST_PLACES:]  # the rest stay unchecked
        return Reading(self.subject, self.viewpoints, self.chance)

    def _deny(self, chunk: Chunk, after: list[Chunk]) -> bool:
        """Takes a noun alone, as in "not the cup". "Not the left cup" denies only the place."""
        said = [word for word in chunk.body if word.role != "article"]
        goes_on = any(one.links and not one.led_by("and", "stop", "command") for one in after)
        if [word.role for word in said] != ["noun"] or chunk.links or goes_on or self.path:
            return False
        self.subject.denied += said
        return True

    def _take_from_view(self) -> None:
        """After "facing the three cabinets", "the left one" is one of those."""
        if not self.is_named and self.subject == Phrase() and self._is_told_to_look():
            looking = self.viewpoints.pop()  # it is all that was said, and so a command
            self.subject = looking.landmarks[0]
            self.subject.echoes += looking.words
            return
        seen = [one for link in self.viewpoints for one in link.landmarks[0].within() if one.head]
        several = [one for one in seen if one.count or (one.head and one.head.is_plural)]
        if several or (seen and self.subject.places and self.choose(0.5)):
            source = (several or seen)[-1]
            self.subject.take(Phrase(source.head, [], source.attributes, count=source.count))

    def _is_told_to_look(self) -> bool:
        return [word.text for word in self.viewpoints[-1].words] == ["look at"]

    def choose(self, chance: float) -> bool:
        if self.chosen == len(self.choices):
            self.choices.append(chance >= 0.5)
        choice, self.chosen = self.choices[self.chosen], self.chosen + 1
        self.chance *= chance if choice else 1 - chance
        return choice

    def _add(self, chunk: Chunk, side: Place | None) -> None:
        words = chunk.links
        named = [word for word in words if word.role != "verb"] or words
        name = named[-1].meaning if named else ""
        if side:
            name, words = _SIDE_LINKS.get(side.sides[-1] if side.sides else "", "near"), side.words + words
        link = Link(name, [], words, side.number if side else 1, self.is_negated)
        if name == "without":
            link.name, link.is_negated = "with", True
        is_viewpoint = any(word.role == "viewpoint" for word in words)
        if chunk.has("viewer") and not chunk.is_thing:
            self._about_viewer(chunk, link)
        elif chunk.has("it") and not chunk.is_thing and name and not is_viewpoint:
            self._about_it(chunk, link)
        elif (
            is_viewpoint
            and (self.is_aside or chunk.led_by("if", "stop") or not self.is_named)
            and (chunk.is_thing or chunk.has("it"))
        ):
            # One who stands in front of a thing faces it.
            stance = next(word.meaning for word in words if word.role == "viewpoint")
            self._viewpoint(chunk, link, "facing" if side else stance)
        elif not chunk.is_thing:
            self._describe(chunk)
        elif name == "from" and not self.is_named and chunk.has("place") and self.subject.places:
            # "Second from left cup".
            self._describe(chunk._replace(body=[word for word in chunk.body if word.role == "place"]))
            self._mention(Chunk([], [word for word in chunk.body if word.role != "place"]))
        elif name == "from" and not self.is_named and not self.subject.places:
            self._viewpoint(chunk, link, "at")
        elif name:
            if is_viewpoint and name == "at" and not side:  # "sitting on", said of the object
                link.name = {"on": "on", "in": "in", "behind": "behind"}.get(
                    words[-1].text.split()[-1], "near"
                )
            self._link(chunk, link)
        else:
            self._mention(chunk)

    def _owner(self, chunk: Chunk, chance: float) -> Phrase:
        """What a chunk is about: the subject or, with some chance, the latest landmark."""
        if self.path and self.is_named and len(self.path) <= _DEEPEST and not chunk.led_by("stop", "command"):
            landmark = self.path[-1][1].landmarks[-1]
            chance = 0.85 if chunk.led_by("that") else 0.1 if chunk.led_by("is") else chance
            is_open = not chunk.led_by("and") and landmark.head and self.is_here(landmark.head)
            goes_on = chunk.led_by("that") or not chunk.led_by("and", "is")
            if (goes_on and _says_nothing(landmark)) or (is_open and self.choose(chance)):
                return landmark
        if self.is_named:
            self.path = []
        return self.subject

    def _describe(self, chunk: Chunk) -> None:
        """Such as "on the left", "is red", or "in blue"."""
        phrase = phrase_of(chunk.body, self.is_here, self.is_negated)
        if chunk.has("room"):
            phrase.echoes += chunk.links
        elif phrase.attributes and chunk.links:  # it is what they wear, or lie on
            phrase.attributes = []
        elif phrase.places and all(word.meaning in _LOCATING for word in chunk.links):
            phrase.echoes += chunk.links
            if any(
                word.meaning in ("far", "farthest") and word.text.endswith("from") for word in chunk.links
            ):
                phrase.places[0].number *= -1  # "farthest from the left" is the last from there
        elif any(word.meaning in ("facing", "with") for word in chunk.links):
            phrase.places = []  # "facing left" and "with his back turned" don't say where
        if not phrase.places and not phrase.attributes:
            self.subject.take(phrase)
            return
        last = self.path[-1][1] if self.path else None
        if last and last.name == "with" and [place.sides for place in phrase.places] == [["top"]]:
            last.name, last.is_inverse = "on", True
            last.words = last.words + chunk.links + chunk.body
            return
        owner = self._owner(chunk, 0.35)
        for place in phrase.places[:1]:
            # "The second cup from the left", "the farthest to the left".
            for earlier in owner.places[::-1]:
                is_bare = not earlier.sides or (earlier.sides == ["far"] and place.sides[:1] != ["far"])
                if is_bare and place.sides and place.number == 1 and not place.is_row:
                    earlier.sides, earlier.words = place.sides, earlier.words + phrase.places.pop(0).words
                    break
        owner.take(phrase)

    def _about_viewer(self, chunk: Chunk, link: Link) -> None:
        if link.name == "middle":  # of the whole room, and not of its kind
            self._owner(chunk, 0.2).places.append(Place(["centre"], link.words, 1, link.is_negated))
        elif chunk.has("place"):  # "on your left"
            self._describe(chunk._replace(lead=[word for word in chunk.lead if word not in link.words]))
            self.subject.echoes += [word for word in link.words if word.text in ("on", "to", "at")]
        elif link.name in _DISTANCES:
            self._owner(chunk, 0.2).places.append(
                Place([_DISTANCES[link.name]], link.words + chunk.body, link.number, link.is_negated)
            )
        elif link.name in ("", "from", "of"):
            self.is_aside = chunk.led_by("if") or not self.is_named
            self.subject.echoes += link.words

    def _about_it(self, chunk: Chunk, link: Link) -> None:
        """ "With a lamp on it" turns the last link round. After "facing the desk", it is the desk."""
        owner, last = self.path[-1] if self.path else (self.subject, None)
        if last and last.name == "with" and link.name not in ("of", "from"):
            is_target = last.words[0].role == "article" and last.landmarks[0].head
            if is_target and owner is self.subject and self.choose(0.6):
                # "Find the desk. The chair behind it."
                self.subject.links.remove(last)
                link.landmarks, self.subject, self.path = [self.subject], last.landmarks[0], []
                self.subject.links.append(link)
            else:
                last.name, last.is_inverse, last.words = link.name, True, last.words + link.words + chunk.body
        elif link.name != "of" and (earlier := [*self.viewpoints, *self.subject.links]):
            link.landmarks = earlier[-1].landmarks
            self.subject.links.append(link)
        elif link.name == "of":
            self.subject.echoes += [word for word in link.words if word.role != "place"]
            self.subject.places += _places(link)
        self.subject.take(phrase_of(chunk.body, self.is_here, self.is_negated))

    def _viewpoint(self, chunk: Chunk, link: Link, name: str) -> None:
        link.name, link.is_negated = name, False
        link.landmarks = [phrase_of(chunk.body, self.is_here)]
        if not chunk.is_thing:  # "when facing it"
            link.landmarks = self.path[-1][1].landmarks if self.path else [Phrase(self.subject.head)]
        self.viewpoints.append(link)
        self.path, self.is_aside = [], True

    def _link(self, chunk: Chunk, link: Link) -> None:
        landmark = phrase_of(chunk.body, self.is_here)
        head, own = landmark.head, self.subject.head
        is_partitive = link.name == "of" or (
            link.words[-1].meaning == "of" and bool(landmark.count) and not landmark.extras
        )
        is_piece = not own or not (own.role == "noun" or self.is_here(own))
        if self.is_aside and self.viewpoints and not self.is_named and link.name == "with":
            link.landmarks = [landmark]
            self.viewpoints[-1].landmarks[0].links.append(link)
        elif self.is_aside and self.viewpoints and link.words[0].text in ("of", "from"):
            is_from = link.words[0].text == "from"
            if not is_from:  # "at the foot of the bed"
                link.words = self.viewpoints.pop().words + link.words
            self._viewpoint(chunk, link, "at" if is_from else "facing")
        elif (
            is_partitive and (not head or is_piece or head.meaning == (own and own.meaning)) and not self.path
        ):
            # "The left of the two cups", "a slice of pizza".
            self.subject.extras += [own] if own and is_piece and head else []
            self.subject.head = head or own
            is_several = not head or head.is_plural or landmark.count
            self.subject.is_loose |= bool(self.subject.places or _places(link)) and not is_several
            self.subject.places += _places(link)
            self.subject.echoes += [word for word in link.words if word.role != "place"]
            self.subject.take(landmark)
            self.is_named = True
        elif sum([len(phrase.links) for phrase in self.subject.within()]) < _MOST_LINKS:
            owner = self._owner(chunk, 0.8 if link.name == "of" else 0.45)
            if link.name == "from":
                _claim_distance(owner, link)
            if head and not self.is_here(head) and link.name in ("on", "in", "near", "with", "wearing"):
                # Terse speech runs on: "boy on right red shirt".
                owner.places += [place for place in landmark.places if set(place.sides) <= _RUN_ON]
            link.landmarks = [landmark]
            owner.links.append(link)
            self.path.append((owner, link))

    def _mention(self, chunk: Chunk) -> None:
        """A thing that no link leads to: the subject, a second landmark, or what the subject has."""
        phrase = phrase_of(chunk.body, self.is_here, self.is_negated)
        head, own = phrase.head, self.subject.head
        owner, last = self.path[-1] if self.path else (self.subject, None)
        is_listed = chunk.led_by("and") and not chunk.led_by("is", "stop", "there", "command", "not")
        is_same = not head or not own or head.meaning == own.meaning
        is_same = is_same or bool(
            head and not self.is_here(head) and chunk.led_by("is", "stop", "command", "not")
        )
        if last and is_listed and last.name in ("between", "middle") and len(last.landmarks) == 1:
            last.landmarks.append(phrase)
        elif not self.is_named:
            self.subject.take(phrase)
            self.is_named, self.is_aside, self.path = True, False, []
            self.is_refused = bool(head) and self.is_negated
            self.subject.is_loose |= self.is_refused
        elif self.is_refused and not self.is_negated and not is_same and head and self.is_here(head):
            self.subject, self.path, self.is_refused = phrase, [], False  # "not the red cup, the bowl"
        elif last and is_listed and head and chunk.lead[-1].meaning != "," and len(owner.links) < _MOST_LINKS:
            owner.links.append(
                more := Link(last.name, [phrase], last.words, 1, last.is_negated, last.is_inverse)
            )
            self.path[-1] = owner, more
        elif head and own and chunk.led_by("command") and self.is_here(head) and head.meaning != own.meaning:
            # "There is a desk. Choose the chair behind it."
            self.viewpoints.append(Link("about", [self.subject], []))
            self.subject, self.path = phrase, []
        elif is_same or (
            own and own.role == "unknown" and not self.is_here(own) and head and self.is_here(head)
        ):
            if not is_same:
                self.subject.head, phrase.head = head, own
            self.subject.take(phrase)
            self.path, self.is_aside = [], False
        elif len(self.subject.links) < _MOST_LINKS:
            is_definite = chunk.body[0].text == "the" and not chunk.led_by("there")
            words = chunk.body[:1] if is_definite else [chunk.body[0]._replace(role="link")]
            phrase = phrase_of(chunk.body, self.is_here)
            self.subject.links.append(link := Link("with", [phrase], words, 1, self.is_negated))
            self.path = [(self.subject, link)]


def _places(link: Link) -> list[Place]:
    return [Place([word.meaning], [word], link.number) for word in link.words if word.role == "place"]


def _claim_distance(owner: Phrase, link: Link) -> None:
    """In "the closest chair to the door" or "the second from the door", two parts make one link."""
    link.name = "near"
    for place in owner.places[::-1]:
        if place.sides in ([], ["near"], ["far"]):
            owner.places.remove(place)
            link.name, link.number = "farthest" if place.sides == ["far"] else "nearest", place.number
            link.words, link.is_negated = place.words + link.words, place.is_negated
            return


def _is_beside(chunk: Chunk, after: Chunk) -> bool:
    """As in "left of the bed", and not in "left side of the bed" or "left of the two beds"."""
    if [word.text for word in chunk.body] not in (["left"], ["right"]):
        return False
    is_several = any(word.is_plural or word.role == "count" for word in after.body)
    return after.lead[0].start - chunk.body[0].end < len("side") and not is_several


def _says_nothing(landmark: Phrase) -> bool:
    """As "the one" and "the second" do, until "on the left" or "from the left" follows."""
    is_placed = any(place.sides for place in landmark.places)
    return not (landmark.head or landmark.attributes or landmark.extras or landmark.links or is_placed)


def _with_sides(parts: list[Chunk], parser: _Parser) -> Iterator[tuple[int, Chunk, Place | None]]:
    """Each chunk, numbered, with the side that is meant: "to the left" and "of the bed" are one link."""
    held: Chunk | None = None
    for at, (chunk, after) in enumerate(pairwise([*parts, Chunk([], [])])):
        side = None
        if held:
            side = phrase_of(held.body, parser.is_here).places[-1]
            side.words = [word for word in held.lead if word.role == "link"] + side.words
            lead = [word for word in held.lead if word.role != "link"]
            chunk, held = Chunk(lead + chunk.lead, chunk.body), None
        is_frame = chunk.has("frame") and not chunk.is_thing
        if is_frame:
            body = chunk.body
            chunk = chunk._replace(
                body=[word._replace(role="viewer") for word in body if word.role == "frame"]
            )
            if not (side or any(word.meaning in _DISTANCES for word in chunk.links)):
                if all(word.meaning in _LOCATING for word in chunk.links):
                    parser.subject.echoes += chunk.links
                chunk = chunk._replace(lead=[], body=[word for word in body if word.role != "frame"])
        is_side = chunk.has("place") and not chunk.is_thing and not chunk.has("attribute", "row") and not side
        if is_side and chunk.has("its"):
            yield (
                at,
                chunk._replace(body=[Word("it", "it", "it", *chunk.body[0][3:5])]),
                phrase_of(chunk.body, parser.is_here).places[-1],
            )
            continue
        joints = [word.meaning for word in after.lead]
        is_whole = not parser.is_named and not chunk.lead and joints == ["of"]  # as "top of chair" is
        is_whole = is_whole and not _is_beside(chunk, after)
        is_led = joints in (["of"], ["from"]) and (after.is_thing or after.has("it", "viewer"))
        places = [word.meaning for word in chunk.body if word.role == "place"]
        is_led |= (
            joints == ["of"] and places == ["middle"] and any(word.text == "room" for word in after.body)
        )
        if is_side and is_led and not is_whole:
            held = chunk
            continue
        yield at, chunk, side
